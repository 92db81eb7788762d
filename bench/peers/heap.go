//go:build peers

package main

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/lanesort/lanesort/internal/measure/workload"
)

// This file finds the first k rows as one would with container/heap: the root is
// the last of the best so far, and most rows lose to it in one inline comparison.
// Each kind of key has its own Less and loop, so that neither calls through a func.

type entry[K comparable] struct {
	key K
	row int
}

// entries is all of heap.Interface but Less.
type entries[K comparable] []entry[K]

func (h entries[K]) Len() int      { return len(h) }
func (h entries[K]) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *entries[K]) Push(e any)   { *h = append(*h, e.(entry[K])) }

// Pop returns the entry's row.
func (h *entries[K]) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last.row
}

// drain returns a heap's rows, the root's last.
func drain(h heap.Interface) []int {
	rows := make([]int, h.Len())
	for i := range slices.Backward(rows) {
		rows[i] = heap.Pop(h).(int)
	}
	return rows
}

type keyHeap[K cmp.Ordered] struct{ entries[K] }

func (h *keyHeap[K]) Less(i, j int) bool {
	a, b := &h.entries[i], &h.entries[j]
	return a.key > b.key || a.key == b.key && a.row > b.row
}

func heapTopOfKeys[K cmp.Ordered](k int, keys []K) []int {
	h := new(keyHeap[K])
	for row, key := range keys[:k] {
		heap.Push(h, entry[K]{key, row})
	}
	root := &h.entries[0]
	for i, key := range keys[k:] {
		if key < root.key {
			*root = entry[K]{key, k + i}
			heap.Fix(h, 0)
		}
	}
	return drain(h)
}

type numbersHeap struct{ entries[numbersRecord] }

func (h *numbersHeap) Less(i, j int) bool {
	a, b := &h.entries[i], &h.entries[j]
	c := compareNumbers(a.key, b.key)
	return c > 0 || c == 0 && a.row > b.row
}

func heapTopOfNumbers(k int, s *workload.Sales) []int {
	shops, products, amounts := s.Shop, s.Product, s.Amount
	h := new(numbersHeap)
	for row := range k {
		heap.Push(h, entry[numbersRecord]{numbersRecord{shops[row], products[row], amounts[row]}, row})
	}
	root := &h.entries[0]
	for row := k; row < len(shops); row++ {
		if shops[row] > root.key.shop {
			continue
		}
		if shops[row] < root.key.shop || products[row] < root.key.product ||
			products[row] == root.key.product && amounts[row] < root.key.amount {
			*root = entry[numbersRecord]{numbersRecord{shops[row], products[row], amounts[row]}, row}
			heap.Fix(h, 0)
		}
	}
	return drain(h)
}
