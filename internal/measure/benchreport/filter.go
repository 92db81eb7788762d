package benchreport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/bench"
)

// A filter keeps the rows whose field is one of the values asked for, if any were.
type filter struct {
	name  string
	asked []string
	field func(bench.Row) string
}

func filtersOf(cfg bench.Config) []filter {
	return []filter{
		{"algorithm", cfg.Algorithms, func(r bench.Row) string { return r.Algorithm }},
		{"type", unlessAll(cfg.Types), func(r bench.Row) string { return r.Type }},
		{"distribution", unlessAll(cfg.Distributions), func(r bench.Row) string { return r.Distribution }},
		{"payload", cfg.Payloads, func(r bench.Row) string { return r.Payload }},
		{"scaling", cfg.Scalings, func(r bench.Row) string { return cmp.Or(r.Scaling, "none") }},
		{"size", decimals(cfg.Sizes), func(r bench.Row) string { return strconv.FormatInt(r.Size, 10) }},
		{"number of ranks", decimals(cfg.Sweep), func(r bench.Row) string { return strconv.Itoa(r.Ranks) }},
	}
}

// Filter returns the rows of the cases that cfg chooses. As in a run, it is an error if
// anything listed is in no case.
func Filter(rows []bench.Row, cfg bench.Config) ([]bench.Row, error) {
	filters, kept := filtersOf(cfg), slices.Clone(rows)
	for _, f := range filters {
		if value, ok := f.unmatched(rows); ok {
			return nil, fmt.Errorf("no row has the %s %s: they have %s", f.name, printable(value), printable(strings.Join(f.values(rows), ", ")))
		}
		kept = slices.DeleteFunc(kept, func(r bench.Row) bool { return len(f.asked) > 0 && !slices.Contains(f.asked, f.field(r)) })
	}
	if len(kept) == 0 {
		return nil, errors.New("no row matches all the filters together")
	}
	for _, f := range filters {
		if value, ok := f.unmatched(kept); ok {
			return nil, fmt.Errorf("no row with the %s %s matches the other filters", f.name, printable(value))
		}
	}
	return kept, nil
}

// values returns those that rows have, each once.
func (f filter) values(rows []bench.Row) (values []string) {
	for _, group := range groupBy(rows, f.field) {
		values = append(values, f.field(group[0]))
	}
	return values
}

// unmatched returns a value that was asked for, and that no row has.
func (f filter) unmatched(rows []bench.Row) (value string, ok bool) {
	present := f.values(rows)
	for _, value := range f.asked {
		if !slices.Contains(present, value) {
			return value, true
		}
	}
	return "", false
}

func unlessAll(names []string) []string {
	if slices.Contains(names, "all") {
		return nil
	}
	return names
}

func decimals[N int | int64](numbers []N) (texts []string) {
	for _, n := range numbers {
		texts = append(texts, strconv.FormatInt(int64(n), 10))
	}
	return texts
}
