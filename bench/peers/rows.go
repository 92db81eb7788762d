//go:build peers

package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

func allRows(np *numpy, files []string) ([]row, error) {
	rows := slices.Concat(
		rowsOf[uint64](np), rowsOf[int64](np), rowsOf[float64](np),
		rowsOf[uint32](np), rowsOf[int32](np), rowsOf[float32](np),
		pairRows(),
	)
	for _, path := range files {
		r, err := fileRows(path)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r...)
	}
	return rows, nil
}

// shortCount writes 3000000 as 3e6.
func shortCount(n int) string {
	digits := strconv.Itoa(n)
	if lead := strings.TrimRight(digits, "0"); n >= 1000 && len(lead) == 1 {
		return fmt.Sprintf("%se%d", lead, len(digits)-1)
	}
	return digits
}

func (in input[K]) label(work string) string { return fmt.Sprintf("%s/%T/%s", work, K(0), in.name) }

func vqsortRow[K order.Key](in input[K], target float64) row {
	return row{in.label("sort"), "vqsort", target, sortContest(in, each(sortkernels.Sort[K]), vqsortEach[K])}
}

// patterns are the distributions besides the uniform one. Vqsort leaves the
// order of NaNs open, so random bits are not among them.
func patterns() []workload.Distribution {
	return slices.DeleteFunc(slices.Clone(workload.All), func(d workload.Distribution) bool {
		return d == workload.Uniform || d == workload.RandomBits
	})
}

func rowsOf[K order.Key](np *numpy) (rows []row) {
	wide := raw.Size[K]() == 8
	for _, n := range []int{100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7} {
		target := 0.9
		if wide && n >= 1e5 {
			target = 1.3
		} else if n >= 1e6 {
			target = 1.15
		}
		rows = append(rows, vqsortRow(generated[K](workload.Uniform, n), target))
	}
	for _, d := range patterns() {
		target := 0.9
		switch d {
		case workload.Sorted, workload.Reversed:
			target = 5
		case workload.Range1000:
			target = 2
		}
		rows = append(rows, vqsortRow(generated[K](d, 1e6), target))
	}

	million, standard := generated[K](workload.Uniform, 1e6), each(slices.Sort[[]K])
	forced := func(kernel string) batchSort[K] {
		return each(sortkernels.GetSortFunction[K](sortkernels.WithKernel(kernel)))
	}
	if slices.Contains(sortkernels.Kernels(), "hybrid-avx2") {
		heldToAVX2 := func(keys []K, n int) {
			holdVqsortToAVX2(true)
			defer holdVqsortToAVX2(false)
			vqsortEach(keys, n)
		}
		target := 1.1
		if wide {
			target = 1.5
		}
		rows = append(rows, row{million.label("avx2"), "vqsort", target, sortContest(million, forced("hybrid-avx2"), heldToAVX2)})
	}
	argsortTarget := 0.0
	if wide && !order.IsSigned[K]() {
		argsortTarget = 2.5
	}
	large := generated[K](workload.Uniform, 1e7)
	twoThreads := each(sortkernels.GetSortFunction[K](sortkernels.Threads(2)))
	rows = append(rows,
		row{million.label("numpy"), "NumPy", 0, numpySortContest(million, np)},
		row{million.label("argsort"), "NumPy", argsortTarget, argsortContest(million, np)},
		row{million.label("select"), "NumPy", 1, selectContest(million, np)},
		// The purego build runs this kernel, and the same code in it.
		row{million.label("purego"), "slices.Sort", 5, sortContest(million, forced("radix"), standard)},
		row{large.label("threads2"), "one thread", 1.7, sortContest(large, twoThreads, each(sortkernels.Sort[K]))},
		row{million.label("std"), "slices.Sort", 0.9, sortContest(million, each(sortkernels.Sort[K]), standard)},
	)

	for _, n := range []int{2, 3, 5, 8, 12, 20, 40, 100, 1e3} {
		for _, d := range []workload.Distribution{
			workload.Uniform, workload.Sorted, workload.Reversed, workload.NearlySorted,
			workload.SortedTail, workload.MostlyOne, workload.AllEqual,
		} {
			in := generated[K](d, n)
			rows = append(rows, row{in.label("std"), "slices.Sort", 0.9, sortContest(in, each(sortkernels.Sort[K]), standard)})
		}
	}
	return rows
}

func pairRows() (rows []row) {
	add := func(d workload.Distribution, n int, target float64) {
		in := generated[uint64](d, n)
		rows = append(rows, row{in.label("pairs"), "vqsort", target, pairContest(in)})
	}
	add(workload.Uniform, 100, 0)
	add(workload.Uniform, 1e3, 0)
	for _, n := range []int{1e5, 1e6, 1e7} {
		add(workload.Uniform, n, 1.7)
	}
	for _, d := range patterns() {
		add(d, 1e6, 1)
	}
	return rows
}
