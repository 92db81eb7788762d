//go:build peers

package main

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/orderby"
)

const (
	topK = 100 // a page of results
	topN = 1_000_000
)

// A topInput is one deal of a contest that times Top.
type topInput struct {
	by      []orderby.Column
	compare func(i, j int) int
	heapTop func() []int
}

// A topDealer makes an input. The worst order is descending: each row displaces one of the best so far.
type topDealer func(isWorst bool, r *rand.Rand) topInput

func topComparisons() []comparison {
	return slices.Concat(topDealer(dealNumber).comparisons("number"), topDealer(dealNumbers).comparisons("numbers"), topDealer(dealString).comparisons("string"))
}

func (d topDealer) comparisons(name string) []comparison {
	return []comparison{
		{name: "top/" + name + "/random/1e6", start: func(r *rand.Rand) (harness.Contest, error) { return d.contest(false, r), nil }},
		{name: "top/" + name + "/worst/1e6", start: func(r *rand.Rand) (harness.Contest, error) { return d.contest(true, r), nil }},
	}
}

func (d topDealer) contest(isWorst bool, r *rand.Rand) harness.Contest {
	var in topInput
	isRight := func(top []int) bool { return isTop(top, in.compare) }
	ours := ordering(ourName, func() []int { return orderby.Top(topK, in.by) }, isRight)
	std := ordering("container/heap", func() []int { return in.heapTop() }, isRight)
	return contestOf(collectedHeat(func() { in = d(isWorst, r) }, ours, std), topN, 1)
}

// isTop reports whether top is the first topK rows in stable order: whether it
// rises strictly, and no other row comes before its last.
func isTop(top []int, compare func(i, j int) int) bool {
	precedes := func(i, j int) bool { return cmp.Or(compare(i, j), cmp.Compare(i, j)) < 0 }
	if len(top) != topK {
		return false
	}
	for i := 1; i < topK; i++ {
		if !precedes(top[i-1], top[i]) {
			return false
		}
	}
	ahead := 0
	for row := range topN {
		if precedes(row, top[topK-1]) {
			ahead++
		}
	}
	return ahead == topK-1
}

func dealNumber(isWorst bool, r *rand.Rand) topInput {
	keys := make([]float64, topN)
	workload.Fill(keys, topDistribution(isWorst), r)
	return keysInput(keys, orderby.Numbers(keys))
}

func dealString(isWorst bool, r *rand.Rand) topInput {
	keys := make([]string, topN)
	workload.FillStrings(keys, topDistribution(isWorst), r)
	return keysInput(keys, orderby.Strings(keys))
}

func topDistribution(isWorst bool) workload.Distribution {
	if isWorst {
		return workload.Reversed
	}
	return workload.Uniform
}

func keysInput[K cmp.Ordered](keys []K, column orderby.Column) topInput {
	return topInput{
		by:      []orderby.Column{column},
		compare: func(i, j int) int { return cmp.Compare(keys[i], keys[j]) },
		heapTop: func() []int { return heapTopOfKeys(topK, keys) },
	}
}

func dealNumbers(isWorst bool, r *rand.Rand) topInput {
	s := workload.MakeSales(topN, r)
	if isWorst {
		records := make([]numbersRecord, topN)
		for i := range records {
			records[i] = byNumbers.record(&s, i)
		}
		slices.SortFunc(records, func(a, b numbersRecord) int { return compareNumbers(b, a) })
		for i, record := range records {
			s.Shop[i], s.Product[i], s.Amount[i] = record.shop, record.product, record.amount
		}
	}
	return topInput{
		by:      byNumbers.columns(&s),
		compare: func(i, j int) int { return compareNumbers(byNumbers.record(&s, i), byNumbers.record(&s, j)) },
		heapTop: func() []int { return heapTopOfNumbers(topK, &s) },
	}
}
