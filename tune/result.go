package tune

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/machine/host"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A Result is a profile, and how it came about.
type Result struct {
	Profile *profiles.Profile

	outcomes []outcome
	spread   float64 // of the ratio of two timings, as a logarithm
}

// An outcome is what tuning one class found, for people.
type outcome struct {
	class   recipe.Class
	gain    string
	remarks []string
}

func (t *tuner) result() *Result {
	r := &Result{Profile: t.profile(t.rules())}
	record := &profiles.Tuning{At: time.Now().UTC().Truncate(time.Second), By: host.ModuleVersion()}
	for _, s := range t.searches {
		o := outcome{s.class, "-", s.remarks()}
		if len(s.holder) > 0 {
			gain := profiles.Gain{KeyBits: s.class.KeyBits, Payload: s.class.Payload, Percent: percent(s.gain.Log), Margin: percent(margin(s.gain))}
			record.Gains, o.gain = append(record.Gains, gain), gain.String()
		}
		r.outcomes = append(r.outcomes, o)
	}
	if t.old != nil && t.old.Tuned != nil {
		for _, gain := range t.old.Tuned.Gains {
			if !slices.Contains(t.classes, recipe.Class{KeyBits: gain.KeyBits, Payload: gain.Payload}) {
				record.Gains = append(record.Gains, gain)
			}
		}
	}
	r.Profile.Tuned = record
	if spread, err := stats.Median(t.spreads); err == nil {
		r.spread = spread
	}
	return r
}

func (s *search) remarks() []string {
	lines := s.changes(s.holder)
	switch {
	case len(s.holder) == 0 && len(s.start) == 0:
		lines = []string{"none: the defaults held"}
	case len(s.holder) == 0:
		lines = []string{"none: the defaults beat the old profile"}
	case s.holder.equals(s.start):
		lines = append([]string{"as in the old profile:"}, lines...)
	}
	for _, change := range s.changes(s.rejected) {
		if !slices.Contains(lines, change) {
			lines = append(lines, "dropped, with no clear gain over all lengths: "+change)
		}
	}
	return lines
}

// changes describes how a candidate differs from the defaults.
func (s *search) changes(c candidate) []string {
	var changes []string
	before, after := s.defaultRecipe(), s.recipeOf(c)
	for _, stage := range recipe.Stages {
		if before.Choice(stage) != after.Choice(stage) {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", stage.Name, before.Choice(stage), after.Choice(stage)))
		}
	}
	for _, p := range recipe.Params {
		if before.Get(p) != after.Get(p) {
			changes = append(changes, fmt.Sprintf("%s %d -> %d", p.Name, before.Get(p), after.Get(p)))
		}
	}
	kernel := before.Kernel.Name
	for _, rule := range c {
		if rule.Kernel != kernel {
			changes = append(changes, fmt.Sprintf("%s from %d keys", rule.Kernel, rule.MinKeys))
		}
		kernel = rule.Kernel
	}
	return changes
}

// maxSpread is twice what a shared virtual machine shows. Gains of a twentieth then go unseen.
const maxSpread = 0.2

// Noisy reports whether timings varied so much that gains have likely been
// missed. The profile is still safe to use: it keeps only what was clearly faster.
func (r *Result) Noisy() bool { return r.spread > maxSpread }

// String returns a table of what differs from the defaults, and the gain over them.
func (r *Result) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "sorts of\tgain\tchanges")
	for _, o := range r.outcomes {
		fmt.Fprintf(table, "%s\t%s\t%s\n", o.class, o.gain, strings.Join(o.remarks, "\n\t\t"))
	}
	table.Flush()
	fmt.Fprintf(&text, "\nGains are over the defaults, on fresh inputs of all lengths. Single timings varied by %.0f%%.\n", percent(r.spread))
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
