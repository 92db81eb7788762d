// Package commtest tests implementations of [comm.Space], and wraps spaces so
// that the programs on them can be measured and stressed.
package commtest

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
)

// TestSpace checks that s keeps the contract of [comm.Space], and that all of
// package comm works on it. Every rank must call it, with no other messages
// under way, and should end the job if it returns an error. Try several sizes,
// including one that is not a power of two.
func TestSpace(s comm.Space) error {
	if s.Rank() < 0 || s.Rank() >= s.Size() {
		return fmt.Errorf("commtest: rank %d of %d", s.Rank(), s.Size())
	}
	c := comm.New(s)
	for _, check := range slices.Concat(spaceChecks, messageChecks, collectiveChecks, groupChecks) {
		err := check.run(c)
		if err == nil {
			err = c.Barrier() // keeps the next check's messages from this one's receives
		}
		if err != nil {
			return fmt.Errorf("commtest: %s: %w", check.name, err)
		}
	}
	return nil
}

type check struct {
	name string
	run  func(*comm.Comm) error
}

func neighbours(c *comm.Comm) (previous, next int) {
	return (c.Rank() + c.Size() - 1) % c.Size(), (c.Rank() + 1) % c.Size()
}

// expect reports the first difference between got and want.
func expect[T comparable](what string, got []T, want ...T) error {
	if len(got) != len(want) {
		return fmt.Errorf("%s: got %d elements, want %d", what, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			return fmt.Errorf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	return nil
}

// pattern returns n numbers that depend on the two ranks and on their position.
func pattern(from, to, n int) []int32 {
	data := make([]int32, n)
	for i := range data {
		data[i] = int32(from*1_000_003 + to*1009 + i + 1)
	}
	return data
}

// perRank joins the results of piece for all ranks, and returns their lengths.
func perRank(c *comm.Comm, piece func(rank int) []int32) (all []int32, counts []int) {
	for rank := range c.Size() {
		p := piece(rank)
		all, counts = append(all, p...), append(counts, len(p))
	}
	return all, counts
}
