// Package sortkernels sorts numbers.
package sortkernels

import (
	"cmp"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/order"
)

// Key is a number that can be sorted. Named types are included.
type Key interface {
	constraints.Integer | constraints.Float
}

// Sort sorts keys in ascending order.
func Sort[K Key](keys []K) {
	slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(order.WordOf(a), order.WordOf(b)) })
}

// Argsort returns the positions of keys in stable sorted order.
func Argsort[K Key](keys []K) []int {
	positions := make([]int, len(keys))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return positions
}

// SortWithIdx sorts keys stably and moves each idx[i] with keys[i].
func SortWithIdx[K Key, I any](keys []K, idx []I) {
	oldKeys, oldIdx := slices.Clone(keys), slices.Clone(idx)
	for to, from := range Argsort(keys) {
		keys[to], idx[to] = oldKeys[from], oldIdx[from]
	}
}

// Select puts at keys[k] the key that Sort would put there.
func Select[K Key](keys []K, k int) {
	_ = keys[k]
	Sort(keys)
}

// Partition moves the keys that Sort puts before pivot to the front, and
// returns their number.
func Partition[K Key](keys []K, pivot K) int {
	n := 0
	for i, key := range keys {
		if order.WordOf(key) < order.WordOf(pivot) {
			keys[i], keys[n] = keys[n], key
			n++
		}
	}
	return n
}

// Merge fills dst with the sorted slices a and b, in order.
func Merge[K Key](dst, a, b []K) {
	copy(dst[copy(dst, a):], b)
	Sort(dst)
}

// A Choice is the registry's answer for one kind of sort.
type Choice struct {
	Kernel string // its name, as in Kernels
	Reason string // why it was chosen
}

// Explain returns the kernel that sorts n keys of type K, alone or with a
// payload.
func Explain[K Key](n int, payload bool) Choice { return Choice{"pdq", "the only kernel"} }

// Kernels returns the names of the kernels that can run here.
func Kernels() []string { return []string{"pdq"} }

// Check returns the reason why a setting cannot be used, or nil.
func Check() error { return nil }
