package tune

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A Result is a profile, and how it came about.
type Result struct {
	Profile *profiles.Profile

	outcomes []outcome
	spread   float64 // of the ratio of two timings, as a logarithm
}

// An outcome is what tuning one class found.
type outcome struct {
	class recipe.Class
	verdict
	dropped []string // the changes that showed no gain of their own
	skipped []string // the steps that there was no time for
}

func (t *tuner) result(searches []*search) *Result {
	r := &Result{Profile: t.profile(nil)}
	for _, s := range searches {
		r.Profile.Rules = append(r.Profile.Rules, s.rules(s.holder)...)
		r.outcomes = append(r.outcomes, outcome{s.class, s.verdict, s.dropped, s.skipped})
	}
	if spread, err := stats.Median(t.spreads); err == nil {
		r.spread = spread
	}
	return r
}

// maxSpread is the spread beyond which gains of a tenth go unseen.
const maxSpread = 0.15

// Noisy reports whether timings varied so much that gains have likely been
// missed. The profile is still safe to use: it keeps only what was clearly faster.
func (r *Result) Noisy() bool { return r.spread > maxSpread }

// String returns a table of what changed, and the gain over the defaults.
func (r *Result) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "sorts of\tgain\tchanges")
	for _, o := range r.outcomes {
		fmt.Fprintf(table, "%s\t%s\t%s\n", o.class, o.gain(), strings.Join(o.remarks(), "\n\t\t"))
	}
	table.Flush()
	fmt.Fprintf(&text, "\nGains are over the defaults, on fresh inputs of all sizes. Single timings varied by %.0f%%.\n", percent(r.spread))
	if r.Noisy() {
		text.WriteString("This machine is too noisy to trust: gains have likely been missed. Tune again when it is idle.\n")
	}
	return text.String()
}

func (o outcome) gain() string {
	if len(o.changes) == 0 {
		return "-"
	}
	return fmt.Sprintf("%+.1f%% ± %.1f%%", percent(o.speedup.Log), percent(margin(o.speedup)))
}

// namesInALine keeps a list of parameters within the width of a terminal.
const namesInALine = 3

func (o outcome) remarks() []string {
	var lines []string
	switch {
	case len(o.changes) == 0:
		lines = append(lines, "none: the defaults held")
	case isClearGain(o.speedup):
		lines = append(lines, o.changes...)
	default:
		lines = append(lines, "none: the defaults are kept, since these showed no clear gain")
		for _, change := range o.changes {
			lines = append(lines, "  "+change)
		}
	}
	for _, change := range o.dropped {
		lines = append(lines, "dropped, with no clear gain of its own: "+change)
	}
	for names := range slices.Chunk(o.skipped, namesInALine) {
		lines = append(lines, "no time to try "+strings.Join(names, ", "))
	}
	return lines
}

// Save writes the profile to a file. A reader sees the old file or the new one,
// whole, even if Save is interrupted or others save there at the same time.
func (r *Result) Save(path string) error {
	data, err := json.MarshalIndent(r.Profile, "", "  ")
	if err != nil {
		return err
	}
	f, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(append(data, '\n')); err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return f.Commit()
}
