package sortcases

import (
	"errors"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/workload"
)

// Verify checks that the ranks' keys, end to end, are sorted, and are those
// whose [workload.Fingerprint] each rank took before. It is collective, gives
// every rank the same answer, and gathers only two keys from each.
func Verify[K order.Key](c *comm.Comm, keys []K, before uint64) error {
	type summary struct {
		Ends          [2]K
		Empty, Sorted bool
		Gained        uint64
	}
	mine := summary{Empty: len(keys) == 0, Sorted: slices.IsSorted(keys), Gained: workload.Fingerprint(keys) - before}
	if len(keys) > 0 {
		mine.Ends = [2]K{keys[0], keys[len(keys)-1]}
	}
	all := make([]summary, c.Size())
	if err := comm.Allgather(c, []summary{mine}, all); err != nil {
		return err
	}
	var ends []K
	sorted, gained := true, uint64(0)
	for _, s := range all {
		if sorted, gained = sorted && s.Sorted, gained+s.Gained; !s.Empty {
			ends = append(ends, s.Ends[:]...)
		}
	}
	switch {
	case !sorted || !slices.IsSorted(ends):
		return errors.New("the result is not sorted")
	case gained != 0:
		return errors.New("the result is not a permutation of the input")
	default:
		return nil
	}
}
