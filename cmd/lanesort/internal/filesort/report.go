package filesort

import (
	"fmt"
	"time"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
)

// A Report is rank 0's account of a finished Job.
type Report struct {
	Task          Task
	Rows, Written int64
	Subject       string // the rows in words
	Ranks         int
	Kernel        string        // of the local sort
	Spilled       int64         // bytes, on all ranks
	Sorting       time.Duration // without reading and writing
	Total         time.Duration
	Notes         []string
}

func (r Report) String() string {
	if r.Task == Check {
		return "checked " + r.Subject + ": they are in order"
	}
	line := "sorted " + r.Subject
	if r.Task == Merge {
		line = "merged " + r.Subject
	}
	if r.Ranks > 1 {
		line += fmt.Sprintf(" on %d ranks", r.Ranks)
	}
	line += fmt.Sprintf(" with kernel %s in %s", r.Kernel, r.speed(r.Total))
	if r.Task == Sort {
		line += "; the sort alone took " + r.speed(r.Sorting)
	}
	if r.Spilled > 0 {
		line += "; spilled " + budget.Format(float64(r.Spilled))
	}
	if r.Written != r.Rows {
		line += fmt.Sprint("; wrote ", r.Written)
	}
	return line
}

func (r Report) speed(d time.Duration) string {
	d = max(d.Round(time.Microsecond), time.Microsecond)
	return fmt.Sprintf("%.1f ms (%.4g million keys/s)", 1e3*d.Seconds(), float64(r.Rows)/d.Seconds()/1e6)
}
