//go:build peers

package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/orderby"
)

const stdFuncName = "slices.SortFunc"

// A query is one ORDER BY, in the form that each contestant takes. That of
// slices.SortFunc is a slice of R, which is faster for it than numbers of rows.
type query[R comparable] struct {
	name    string
	columns func(*workload.Sales) []orderby.Column
	arrow   func(*workload.Sales) []arrowColumn
	record  func(s *workload.Sales, row int) R
	compare func(a, b R) int
}

// byNumbers is ORDER BY shop, product, amount.
var byNumbers = query[numbersRecord]{
	name: "numbers",
	columns: func(s *workload.Sales) []orderby.Column {
		return []orderby.Column{orderby.Numbers(s.Shop), orderby.Numbers(s.Product), orderby.Numbers(s.Amount)}
	},
	arrow: func(s *workload.Sales) []arrowColumn {
		return []arrowColumn{arrowNumbers(s.Shop), arrowNumbers(s.Product), arrowNumbers(s.Amount)}
	},
	record: func(s *workload.Sales, i int) numbersRecord {
		return numbersRecord{s.Shop[i], s.Product[i], s.Amount[i]}
	},
	compare: compareNumbers,
}

type numbersRecord struct {
	shop    int32
	product int64
	amount  float64
}

// compareNumbers avoids cmp.Or, which would compare every column every time.
func compareNumbers(a, b numbersRecord) int {
	switch {
	case a.shop != b.shop:
		return cmp.Compare(a.shop, b.shop)
	case a.product != b.product:
		return cmp.Compare(a.product, b.product)
	default:
		return cmp.Compare(a.amount, b.amount)
	}
}

// byCity is ORDER BY city, amount DESC NULLS LAST, product.
var byCity = query[cityRecord]{
	name: "string-nulls",
	columns: func(s *workload.Sales) []orderby.Column {
		amount := orderby.Numbers(s.Amount).Descending().NullsLast(s.HasAmount)
		return []orderby.Column{orderby.Strings(s.City), amount, orderby.Numbers(s.Product)}
	},
	arrow: func(s *workload.Sales) []arrowColumn {
		return []arrowColumn{arrowStrings(s.City), arrowNumbers(s.Amount).descendingWithNulls(s.HasAmount), arrowNumbers(s.Product)}
	},
	record: func(s *workload.Sales, i int) cityRecord {
		return cityRecord{s.City[i], s.Amount[i], s.HasAmount[i], s.Product[i]}
	},
	compare: compareCities,
}

type cityRecord struct {
	city      string
	amount    float64
	hasAmount bool
	product   int64
}

func compareCities(a, b cityRecord) int {
	switch c := strings.Compare(a.city, b.city); {
	case c != 0:
		return c
	case a.hasAmount && !b.hasAmount:
		return -1
	case !a.hasAmount && b.hasAmount:
		return 1
	case a.hasAmount && a.amount != b.amount:
		return cmp.Compare(b.amount, a.amount)
	default:
		return cmp.Compare(a.product, b.product)
	}
}

func tableComparisons(e *engines) []comparison {
	return slices.Concat(byNumbers.comparisons(e), byCity.comparisons(e))
}

func (q query[R]) comparisons(e *engines) (all []comparison) {
	for _, n := range []int{1e6, 1e7} {
		start := func(r *rand.Rand) (harness.Contest, error) { return q.contest(e, n, r) }
		all = append(all, comparison{name: "table/" + q.name + "/" + shortCount(n), start: start, isSlow: n > 1e6})
	}
	return all
}

// contest sets Argsort beside slices.SortFunc and the engines.
func (q query[R]) contest(e *engines, n int, r *rand.Rand) (c harness.Contest, err error) {
	sales, records := new(workload.Sales), newItems(n, 1, q.compare)
	deal := func() {
		*sales = workload.MakeSales(n, r)
		for i := range n {
			records.dealt[i] = q.record(sales, i)
		}
	}
	var order []int
	argsort := func() (time.Duration, error) {
		return race.Time(func() { order = orderby.Argsort(q.columns(sales)) }), nil
	}
	isRight := func() bool {
		return workload.IsOrderOf(order, n, func(i, j int) int { return q.compare(records.dealt[i], records.dealt[j]) })
	}
	ours := race.Contestant{Name: ourName, Run: argsort, Check: check(ourName, isRight)}
	std := records.peer(stdFuncName, func(records []R) { slices.SortFunc(records, q.compare) })
	c = records.contest(deal, ours, std)
	c.Heat, err = e.join(c.Heat, n, func() []arrowColumn { return q.arrow(sales) })
	return c, err
}
