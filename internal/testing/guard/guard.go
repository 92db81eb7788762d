// Package guard gives tests slices that cannot be overrun unnoticed.
package guard

import (
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A Placement says where in a Region a slice lies: that many elements after the
// first guard page if it is not negative, else its complement before the second.
type Placement int

// The placements that touch a guard page.
const (
	AtStart Placement = 0
	AtEnd   Placement = ^0
)

// A Region is memory between two guard pages.
type Region[T any] struct {
	t        testing.TB
	memory   []T
	from, to int
}

const (
	canary      = 0xa5
	canaryBytes = 1024
)

// NewRegion returns room for n pointer-free elements, for the life of t.
func NewRegion[T any](t testing.TB, n int) *Region[T] {
	r := &Region[T]{t: t, memory: raw.View[T](pages(t, n*raw.Size[T]()+2*canaryBytes))}
	r.Place(nil, AtStart)
	return r
}

// Place returns a copy of values, which is valid until the next call.
func (r *Region[T]) Place(values []T, where Placement) []T {
	r.from = int(where)
	if where < 0 {
		r.from = len(r.memory) - len(values) - int(^where)
	}
	r.to = r.from + len(values)
	for _, margin := range r.margins() {
		for i := range margin {
			margin[i] = canary
		}
	}
	copy(r.memory[r.from:], values)
	return r.memory[r.from:r.to:r.to]
}

func (r *Region[T]) margins() [2][]byte {
	before, after := raw.Bytes(r.memory[:r.from]), raw.Bytes(r.memory[r.to:])
	return [2][]byte{before[max(len(before)-canaryBytes, 0):], after[:min(len(after), canaryBytes)]}
}

// Check fails the test if anything was written beside the placed slice.
func (r *Region[T]) Check() {
	for side, margin := range r.margins() {
		for _, b := range margin {
			if b != canary {
				r.t.Fatalf("memory %s a slice of %d was overwritten", [...]string{"before", "after"}[side], r.to-r.from)
			}
		}
	}
}
