package sortcases

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Verify checks that the ranks' keys, end to end, are sorted, and are those
// whose [workload.Fingerprint] each rank took before. It is collective, gives
// every rank the same answer, and gathers only two keys from each.
func Verify[K order.Key](c *comm.Comm, keys []K, before uint64) error {
	mine := summary[K]{Empty: len(keys) == 0, Sorted: slices.IsSorted(keys), Gained: workload.Fingerprint(keys) - before}
	if len(keys) > 0 {
		mine.Ends = [2]K{keys[0], keys[len(keys)-1]}
	}
	return judge(c, mine, cmp.Compare[K])
}

// VerifyWithIdx is like [Verify] for a stable sort of keys with their positions,
// given each rank's [workload.FingerprintPairs].
func VerifyWithIdx[K order.Key](c *comm.Comm, keys []K, idx []int64, before uint64) error {
	type pair struct {
		Key K
		Idx int64
	}
	compare := func(a, b pair) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Idx, b.Idx)) }
	mine := summary[pair]{Empty: len(keys) == 0, Sorted: true, Gained: workload.FingerprintPairs(keys, idx) - before}
	for i := 1; i < len(keys) && mine.Sorted; i++ {
		mine.Sorted = compare(pair{keys[i-1], idx[i-1]}, pair{keys[i], idx[i]}) < 0
	}
	if last := len(keys) - 1; last >= 0 {
		mine.Ends = [2]pair{{keys[0], idx[0]}, {keys[last], idx[last]}}
	}
	return judge(c, mine, compare)
}

// A summary is what the other ranks need to know of one rank's result.
type summary[T any] struct {
	Ends          [2]T
	Empty, Sorted bool
	Gained        uint64
}

func judge[T any](c *comm.Comm, mine summary[T], compare func(a, b T) int) error {
	all := make([]summary[T], c.Size())
	if err := comm.Allgather(c, []summary[T]{mine}, all); err != nil {
		return err
	}
	var ends []T
	sorted, gained := true, uint64(0)
	for _, s := range all {
		sorted = sorted && s.Sorted
		gained += s.Gained
		if !s.Empty {
			ends = append(ends, s.Ends[:]...)
		}
	}
	switch {
	case !sorted || !slices.IsSortedFunc(ends, compare):
		return errors.New("the result is not sorted")
	case gained != 0:
		return errors.New("the result is not a permutation of the input")
	default:
		return nil
	}
}
