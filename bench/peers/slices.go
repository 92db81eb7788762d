//go:build peers

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

// The contests here set the calls that replace those of package slices beside them.

// An account is a struct such as programs sort.
type account struct {
	name        string
	id, balance int64
}

// An arrangement says in what order items are dealt.
type arrangement struct {
	name       string
	direction  int // 1 if they are sorted, -1 if reversed, and 0 if neither
	swaps      int
	fewNumbers bool
}

var arrangements = []arrangement{
	{name: "random"}, {name: "few-values", fewNumbers: true},
	{name: "sorted", direction: 1}, {name: "sorted-1-swap", direction: 1, swaps: 1}, {name: "sorted-3-swaps", direction: 1, swaps: 3},
	{name: "reversed", direction: -1}, {name: "reversed-1-swap", direction: -1, swaps: 1}, {name: "reversed-3-swaps", direction: -1, swaps: 3},
}

var slicesSizes = []int{4, 10, 16, 30, 100, 1e3, 1e5, 1e6}

// A replacement is a call of package slices, and ours.
type replacement[E comparable] struct {
	name      string
	itemOf    func(name string, number int64) E
	compare   func(a, b E) int
	ours, std func([]E)
}

func slicesComparisons() []comparison {
	newAccount := func(name string, number int64) account { return account{name, number, number / 2} }
	byID := func(a, b account) int { return cmp.Compare(a.id, b.id) }
	byName := func(a, b account) int { return strings.Compare(a.name, b.name) }
	byBoth := func(a, b account) int { return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.id, b.id)) }
	byFunc := func(name string, compare func(a, b account) int, ours func([]account)) []comparison {
		return replacement[account]{name, newAccount, compare, ours, func(items []account) { slices.SortFunc(items, compare) }}.comparisons()
	}
	return slices.Concat(
		byFunc("orderby", byBoth, func(items []account) {
			orderby.Sort(items, []orderby.Column{
				orderby.StringsOf(items, func(a account) string { return a.name }),
				orderby.NumbersOf(items, func(a account) int64 { return a.id }),
			})
		}),
		byFunc("by-number", byID, func(items []account) { sortkernels.SortBy(items, func(a account) int64 { return a.id }) }),
		byFunc("by-string", byName, func(items []account) { sortkernels.SortBy(items, func(a account) string { return a.name }) }),
		replacement[string]{
			"strings", func(name string, _ int64) string { return name }, strings.Compare,
			func(keys []string) { sortkernels.Sort(keys) }, slices.Sort[[]string],
		}.comparisons())
}

func (c replacement[E]) comparisons() (all []comparison) {
	for _, a := range arrangements {
		for _, n := range slicesSizes {
			name := fmt.Sprintf("slices/%s/%s/%s", c.name, a.name, shortCount(n))
			start := func(r *rand.Rand) (harness.Contest, error) { return c.contest(a, n, r) }
			all = append(all, comparison{name: name, start: start})
		}
	}
	return all
}

func (c replacement[E]) contest(a arrangement, n int, r *rand.Rand) (harness.Contest, error) {
	const fewValues = 4
	b := newItems(n, max(race.BatchKeys/4/n, 1), c.compare)
	names, err := workload.Words.Make(len(b.dealt), r)
	deal := func() {
		workload.Shuffle(names, r)
		for first := 0; first < len(b.dealt); first += n {
			array := b.dealt[first : first+n]
			for i := range array {
				if array[i] = c.itemOf(names[first+i], r.Int64()); a.fewNumbers {
					array[i] = c.itemOf(names[first+r.IntN(fewValues)], r.Int64N(fewValues))
				}
			}
			if a.direction != 0 {
				slices.SortFunc(array, func(x, y E) int { return a.direction * c.compare(x, y) })
			}
			for range a.swaps {
				i, j := r.IntN(n), r.IntN(n)
				array[i], array[j] = array[j], array[i]
			}
		}
	}
	return b.contest(deal, b.ours(c.ours), b.peer(stdName, c.std)), err
}
