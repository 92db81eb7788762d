// Package filesort sorts a file of keys into another, on any number of ranks.
package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/progress"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that handles whatever cannot be shared: text, pipes, and
// the renaming of the output.
const root = 0

// A Job says what to sort. All ranks must have the same, but for Progress.
type Job struct {
	In, Out   string
	Type      keyfile.Type // as in keyfile.Options
	Argsort   bool         // write the keys' positions instead of the keys
	Counting  bool         // sort with countingsort instead of hypercube
	InProcess bool         // the ranks are goroutines, and so share one memory
	Progress  *progress.Bar
}

// A Report is rank 0's account of a finished Job.
type Report struct {
	Keys    int64
	Type    keyfile.Type
	Ranks   int
	Kernel  string        // of the local sort
	Sorting time.Duration // without reading and writing
	Total   time.Duration
	Note    string // as in keyfile.File
}

func (r Report) String() string {
	ranks := ""
	if r.Ranks > 1 {
		ranks = fmt.Sprintf(" on %d ranks", r.Ranks)
	}
	return fmt.Sprintf("sorted %d %v keys%s with kernel %s in %s; the sort alone took %s",
		r.Keys, r.Type, ranks, r.Kernel, r.speed(r.Total), r.speed(r.Sorting))
}

func (r Report) speed(d time.Duration) string {
	d = max(d.Round(time.Microsecond), time.Microsecond)
	return fmt.Sprintf("%.1f ms (%.4g million keys/s)", 1e3*d.Seconds(), float64(r.Keys)/d.Seconds()/1e6)
}

// A Failure is an error that every rank has, so none is left waiting.
type Failure struct{ error }

// Unwrap returns the cause.
func (f Failure) Unwrap() error { return f.error }

// A rank is one rank's view of a Job.
type rank struct {
	*comm.Comm
	Job
}

// agree turns an error on any rank into a Failure on all.
func (r rank) agree(own error) error {
	err := r.Agree(own)
	failed, ok := errors.AsType[*comm.RankError](err)
	switch {
	case !ok:
		return err
	case failed.Rank == root:
		return Failure{failed.Err} // seldom a fault of the rank, so do not blame it
	default:
		return Failure{failed}
	}
}

// Run does the job. It is collective. Any error but a [Failure] means that
// communication has broken down. Job.Out changes only if all ranks succeed,
// unless it is a stream.
func Run(c *comm.Comm, job Job) (Report, error) {
	start := time.Now()
	r := rank{c, job}
	if err := r.agree(cmp.Or(sortkernels.Check(), r.probeOutput())); err != nil {
		return Report{}, err
	}
	in, err := r.openInput()
	if err != nil {
		return Report{}, err
	}
	defer in.close()

	report := Report{Keys: in.Len, Type: in.Type, Ranks: c.Size()}
	if c.Rank() == root {
		report.Note = in.file.Note
	}
	err = sorters[in.Type](r, in, &report)
	report.Total = time.Since(start)
	return report, err
}

var sorters = map[keyfile.Type]func(rank, *input, *Report) error{
	keyfile.TypeOf[int8]():    sortIntegers[int8],
	keyfile.TypeOf[int16]():   sortIntegers[int16],
	keyfile.TypeOf[int32]():   sortIntegers[int32],
	keyfile.TypeOf[int64]():   sortIntegers[int64],
	keyfile.TypeOf[uint8]():   sortIntegers[uint8],
	keyfile.TypeOf[uint16]():  sortIntegers[uint16],
	keyfile.TypeOf[uint32]():  sortIntegers[uint32],
	keyfile.TypeOf[uint64]():  sortIntegers[uint64],
	keyfile.TypeOf[float32](): sortFloats[float32],
	keyfile.TypeOf[float64](): sortFloats[float64],
}

func sortIntegers[K constraints.Integer](r rank, in *input, report *Report) error {
	if r.Counting {
		return sortAs(r, in, report, byCounting[K])
	}
	return sortAs(r, in, report, byHypercube[K])
}

func sortFloats[K constraints.Float](r rank, in *input, report *Report) error {
	if r.Counting {
		return Failure{fmt.Errorf("the counting sort takes integers, but the keys are %v; use the hypercube algorithm", in.Type)}
	}
	return sortAs(r, in, report, byHypercube[K])
}

// An algorithm sorts keys, with their positions if the job is an argsort.
type algorithm[K sortkernels.Key] func(r rank, keys []K, positions []int64) ([]K, []int64, error)

func byHypercube[K sortkernels.Key](r rank, keys []K, positions []int64) ([]K, []int64, error) {
	if r.Argsort {
		return hypercube.SortWithIdx(r.Comm, keys, positions)
	}
	keys, err := hypercube.Sort(r.Comm, keys)
	return keys, nil, err
}

func byCounting[K constraints.Integer](r rank, keys []K, positions []int64) ([]K, []int64, error) {
	if r.Argsort {
		return keys, positions, countingsort.SortWithIdx(r.Comm, keys, positions)
	}
	return keys, nil, countingsort.Sort(r.Comm, keys)
}

func sortAs[K sortkernels.Key](r rank, in *input, report *Report, sort algorithm[K]) error {
	keys, first, err := readShare[K](r, in)
	if err != nil {
		return err
	}
	report.Kernel = sortkernels.Explain[K](len(keys), r.Argsort).Kernel
	if r.Counting && !r.Argsort {
		report.Kernel = "counting"
	}

	r.Progress.Set("sorting", 0, 0)
	start := time.Now()
	var positions []int64
	if r.Argsort {
		positions = sequence(first, len(keys))
	}
	keys, positions, err = sort(r, keys, positions)
	if refused, everywhere := errors.AsType[*comm.RankError](err); everywhere {
		return Failure{refused.Err}
	} else if err != nil {
		return err
	}
	// The sort has taken as long as its slowest rank.
	if err := r.Barrier(); err != nil {
		return err
	}
	report.Sorting = time.Since(start)

	if r.Argsort {
		return write(r, positions)
	}
	return write(r, keys)
}

func sequence(first int64, n int) []int64 {
	s := make([]int64, n)
	for i := range s {
		s[i] = first + int64(i)
	}
	return s
}
