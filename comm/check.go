package comm

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

func checkType[T any]() error {
	if raw.HasPointers[T]() {
		return fmt.Errorf("a %T holds pointers, which cannot cross ranks", []T(nil))
	}
	return nil
}

func checkTag(tag int) error {
	if tag < 0 || tag > MaxTag {
		return fmt.Errorf("tag %d is not in [0, %d]", tag, MaxTag)
	}
	return nil
}

func (c *Comm) checkRank(role string, rank int) error {
	if rank < 0 || rank >= c.Size() {
		return fmt.Errorf("%s %d is not one of the %d ranks", role, rank, c.Size())
	}
	return nil
}

// checkBlocks checks that a slice of length n has one block for each rank.
func (c *Comm) checkBlocks(name string, n, block int) error {
	if n != c.Size()*block {
		return fmt.Errorf("%s has %d elements, not %d for each of %d ranks", name, n, block, c.Size())
	}
	return nil
}

// checkCounts checks that counts divides n elements among the ranks.
func (c *Comm) checkCounts(counts []int, n int) error {
	if len(counts) != c.Size() {
		return fmt.Errorf("%d counts for %d ranks", len(counts), c.Size())
	}
	left := n
	for rank, count := range counts {
		if count < 0 || count > left {
			return fmt.Errorf("counts[%d] is %d, but %d of %d elements are left", rank, count, left, n)
		}
		left -= count
	}
	if left != 0 {
		return fmt.Errorf("the counts add up to %d, but send has %d elements", n-left, n)
	}
	return nil
}

func checkApart[T any](send, recv []T) error {
	if raw.Overlap(send, recv) {
		return errors.New("the slices to send and to receive into overlap")
	}
	return nil
}
