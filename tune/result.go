package tune

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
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
	class   tuning.Class
	rules   []profiles.Rule
	changes []string
	verdict          // on all the changes together
	dropped bool     // because that was no gain
	skipped []string // parameters that there was no time for
}

func (s *search) changes(from, to setting) (changes []string) {
	for _, spec := range tuning.Specs {
		if before, after := s.value(from, spec.Name), s.value(to, spec.Name); before != after {
			changes = append(changes, fmt.Sprintf("%s %d -> %d", spec.Name, before, after))
		}
	}
	if !slices.Equal(from.kernels, to.kernels) {
		for _, b := range to.kernels {
			changes = append(changes, fmt.Sprintf("%s from %d keys", b.kernel.Name, b.from))
		}
	}
	return changes
}

// maxSpread is the spread beyond which gains of a tenth go unseen.
const maxSpread = 0.15

// Noisy reports whether timings varied too much to trust the profile. It is
// still safe to use, but likely misses gains.
func (r *Result) Noisy() bool { return r.spread > maxSpread }

func percent(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }

// String returns a table of what changed, and the gain over the defaults.
func (r *Result) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "sorts of\tgain\tchanges")
	for _, o := range r.outcomes {
		gain, lines := fmt.Sprintf("%+.1f%% ± %.1f%%", percent(o.gain), percent(o.noise)), slices.Clone(o.changes)
		if len(lines) == 0 {
			gain, lines = "-", []string{"none: the defaults held"}
		}
		if o.dropped {
			lines = append(lines, "all dropped, since together they gain nothing")
		}
		if len(o.skipped) > 0 {
			lines = append(lines, "no time to try "+strings.Join(o.skipped, ", "))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", o.class, gain, strings.Join(lines, "\n\t\t"))
	}
	table.Flush()
	fmt.Fprintf(&text, "\nGains are over the defaults, on fresh inputs of all sizes. Single timings varied by %.0f%%.\n", percent(r.spread))
	if r.Noisy() {
		text.WriteString("This machine is too noisy to trust: gains have likely been missed. Tune again when it is idle.\n")
	}
	return text.String()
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
