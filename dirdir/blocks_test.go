package dirdir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/sortkernels"
)

// The expected values here and in testdata come from the tests and examples of
// the DistDir and YAXT libraries.

func same[T any](got, want T) error {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}

func failsWith(err error, want string) error {
	if err == nil || !strings.Contains(err.Error(), want) {
		return fmt.Errorf("got %w, want %q", err, want)
	}
	return nil
}

// onEverySpace runs body on ranks that reorder, refuse to buffer, and do neither.
func onEverySpace(t *testing.T, ranks int, body func(*comm.Comm) error) {
	t.Helper()
	for seed := range uint64(3) {
		if err := faulttest.RunOnAny(ranks, seed, body); err != nil {
			t.Errorf("space %d: %v", seed, err)
		}
	}
}

func TestLocalBlocks(t *testing.T) {
	for name, test := range map[string][2][]int{
		"AssignBuckets":        {AssignBuckets([]int64{0, 7, 9, 25, 47}, 9, 5), {0, 0, 1, 2, 4}},
		"fewer ids than ranks": {AssignBuckets([]int64{-4, 0, 1, 9}, 0, 3), {0, 0, 1, 2}},
		"AssignBucketsStrided": {AssignBucketsStrided([]int64{0, 5, 9, 10, 15, 29, -1}, 3, 3, 10), {0, 1, 2, 0, 1, 2, 2}},
		"CountPerBucket":       {CountPerBucket([]int{0, 0, 0, 1, 2, 2, 3, 3, 3}, 4), {3, 1, 2, 3}},
		"in any order":         {CountPerBucket([]int{2, 0, 2}, 4), {1, 0, 2, 0}},
		"BucketOwners":         {BucketOwners([]int{0, 1, 2, 3}, []int{4, 3, 2, 1}), {0, 0, 0, 0, 1, 1, 1, 2, 2, 3}},
	} {
		if err := same(test[0], test[1]); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// In the tests of the collective blocks, rank r has 4-r ids for bucket 0.
func toFirst(c *comm.Comm) []int { return []int{4 - c.Rank(), 0, 0, 0} }

func onFirst[T any](c *comm.Comm, values ...T) []T {
	if c.Rank() == 0 {
		return values
	}
	return nil
}

func TestCountSenders(t *testing.T) {
	onEverySpace(t, 4, func(c *comm.Comm) error {
		all, err := CountSenders(c, []int{1, 1, 1, 1})
		first, err2 := CountSenders(c, toFirst(c))
		return cmp.Or(err, err2, same(all, 4), same(first, len(onFirst(c, 0, 1, 2, 3))))
	})
}

func TestFindSenders(t *testing.T) {
	onEverySpace(t, 4, func(c *comm.Comm) error {
		ascending, err := FindSenders(c, toFirst(c), sortkernels.GetSortFunction[int]())
		descending, err2 := FindSenders(c, toFirst(c), sortkernels.GetSortFunction[int](sortkernels.Descending()))
		return cmp.Or(err, err2, same(ascending, onFirst(c, 0, 1, 2, 3)), same(descending, onFirst(c, 3, 2, 1, 0)))
	})
}

func TestCountFromSenders(t *testing.T) {
	onEverySpace(t, 4, func(c *comm.Comm) error {
		received, err := CountFromSenders(c, toFirst(c), onFirst(c, 0, 1, 2, 3))
		return cmp.Or(err, same(received, onFirst(c, 4, 3, 2, 1)))
	})
}

func TestBucketIDs(t *testing.T) {
	onEverySpace(t, 4, func(c *comm.Comm) error {
		ids, err := BucketIDs(c, []int64{0, 1, 2, 3}[:4-c.Rank()], toFirst(c), onFirst(c, 0, 1, 2, 3), onFirst(c, 4, 3, 2, 1))
		return cmp.Or(err, same(ids, onFirst[int64](c, 0, 1, 2, 3, 0, 1, 2, 0, 1, 0)))
	})
}

func TestBlocksThatDoNotFitAreAnErrorAndNotAHang(t *testing.T) {
	onEverySpace(t, 4, func(c *comm.Comm) error {
		_, short := CountSenders(c, toFirst(c)[:4-c.Rank()/3])
		_, forgotten := CountFromSenders(c, toFirst(c), onFirst(c, 0, 1, 2))
		_, miscounted := BucketIDs(c, make([]int64, 4-c.Rank()), toFirst(c), onFirst(c, 0, 1, 2, 3), onFirst(c, 4, 3, 2, 2))
		return cmp.Or(failsWith(short, "rank 3: dirdir: counts for 3"), failsWith(forgotten, "not what they expect"), failsWith(miscounted, "not what they expect"))
	})
}

func TestTheLastBucketTakesTheRemainder(t *testing.T) {
	wantIDs := [][]int64{{0, 2, 4, 1, 3, 5}, {6, 8, 10, 7, 9, 11}, {12, 14, 16, 13, 15, 17}, {18, 20, 22, 24, 19, 21, 23}}
	onEverySpace(t, 4, func(c *comm.Comm) error {
		var ids []int64
		for id := int64(c.Rank()); c.Rank() < 2 && id < 25; id += 2 {
			ids = append(ids, id)
		}
		arrived, err := ranks.Deliver(ranks.Private(c), nil, ranks.Column[int64]{Data: ids, Counts: CountPerBucket(AssignBuckets(ids, 6, 4), 4)})
		if err != nil {
			return err
		}
		owners, wantOwners := ownersOf(nil, ranks.Route{In: ranks.Parts(arrived[0].Counts)}), slices.Concat(make([]int, 3+c.Rank()/3), []int{1, 1, 1})
		return cmp.Or(same(arrived[0].Data, wantIDs[c.Rank()]), same(owners, wantOwners))
	})
}
