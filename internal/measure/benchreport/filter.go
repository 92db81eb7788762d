package benchreport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// A Choice picks rows. An empty list picks any, as does "all" among types or distributions.
type Choice struct {
	Algorithms, Types, Distributions, Payloads, Scalings []string

	Sizes []int64
	Sweep []int // numbers of ranks
}

// A filter keeps the rows whose field is one of the values asked for, if any were.
type filter struct {
	name  string
	asked []string
	field func(results.Row) string
}

func filtersOf(choice Choice) []filter {
	return []filter{
		{"algorithm", choice.Algorithms, func(r results.Row) string { return r.Algorithm }},
		{"type", unlessAll(choice.Types), func(r results.Row) string { return r.Type }},
		{"distribution", unlessAll(choice.Distributions), func(r results.Row) string { return r.Distribution }},
		{"payload", choice.Payloads, func(r results.Row) string { return r.Payload }},
		{"scaling", choice.Scalings, func(r results.Row) string { return cmp.Or(r.Scaling, "none") }},
		{"size", decimals(choice.Sizes), func(r results.Row) string { return strconv.FormatInt(r.Size, 10) }},
		{"number of ranks", decimals(choice.Sweep), func(r results.Row) string { return strconv.Itoa(r.Ranks) }},
	}
}

// Filter returns the rows of the cases that were chosen. As in a run, it is an error if
// anything listed is in no case.
func Filter(rows []results.Row, choice Choice) ([]results.Row, error) {
	filters, kept := filtersOf(choice), slices.Clone(rows)
	for _, f := range filters {
		if value, ok := f.unmatched(rows); ok {
			return nil, fmt.Errorf("no row has the %s %s: they have %s", f.name, printable(value), printable(strings.Join(f.values(rows), ", ")))
		}
		kept = slices.DeleteFunc(kept, func(r results.Row) bool { return len(f.asked) > 0 && !slices.Contains(f.asked, f.field(r)) })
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
func (f filter) values(rows []results.Row) (values []string) {
	for _, group := range groupBy(rows, f.field) {
		values = append(values, f.field(group[0]))
	}
	return values
}

// unmatched returns a value that was asked for, and that no row has.
func (f filter) unmatched(rows []results.Row) (value string, ok bool) {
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
