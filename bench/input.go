package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// fromInput is the distribution of jobs that sort the user's keys.
const fromInput = "input"

// An input is the user's file of keys. A nil input is none.
type input struct {
	keyfile.Layout
	file *keyfile.File // only on the root, so hosts need not share it
	wide bool          // known to span too many values to count
}

func openInput(cfg Config) (_ *input, err error) {
	if cfg.Input == "" {
		return nil, nil
	}
	var opts keyfile.Options
	if len(cfg.Types) > 0 {
		if opts.Type, err = keyfile.ParseType(cfg.Types[0]); err != nil {
			return nil, err
		}
	}
	f, err := keyfile.Open(cfg.Input, opts)
	if err != nil {
		return nil, err
	}
	if f.Len < minKeys {
		f.Close()
		return nil, fmt.Errorf("%q holds %s, too few to time", cfg.Input, harness.Count(int(f.Len), "key"))
	}
	return &input{Layout: f.Layout, file: f}, nil
}

// openSharedInput opens the input on the root, and describes it to the others.
func openSharedInput(c *comm.Comm, cfg Config) (in *input, err error) {
	if cfg.Input == "" {
		return nil, nil
	}
	if c.Rank() == root {
		in, err = openInput(cfg)
	} else {
		in = new(input)
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}
	return in, announce(c, &in.Layout)
}

// announce copies the root's *v to the other ranks.
func announce[T any](c *comm.Comm, v *T) error {
	buf := []T{*v}
	err := comm.Bcast(c, root, buf)
	*v = buf[0]
	return err
}

func (in *input) close() {
	if in != nil && in.file != nil {
		in.file.Close()
	}
}

// sizesUpTo returns the sizes that are shorter than the input, and then its
// own. A quick run goes no further than the last of sizes.
func (in *input) sizesUpTo(sizes []int64, quick bool) []int64 {
	shorter, _ := slices.BinarySearch(sizes, in.Len)
	if quick && shorter == len(sizes) {
		return sizes
	}
	return append(sizes[:shorter:shorter], in.Len)
}

func (in *input) checkLength(j job) error {
	if in != nil && j.Keys() > in.Len {
		return fmt.Errorf("the input holds only %d keys, too few for %v", in.Len, j)
	}
	return nil
}

// readStretch fills keys from a random place in the input.
func readStretch[K sortkernels.Key](in *input, keys []K, r *rand.Rand) error {
	n := int64(len(keys))
	stretch, err := keyfile.Read[K](in.file, r.Int64N(in.Len-n+1), n)
	copy(keys, stretch)
	return err
}

// dealInput returns the caller's share of the input, which it must not change.
// The root reads one share at a time.
func dealInput[K sortkernels.Key](c *comm.Comm, j job, in *input) ([]K, error) {
	if c.Rank() != root {
		keys, _, err := comm.RecvSized[K](c, root, keysTag, nil)
		if err != nil {
			return nil, err
		}
		return keys, c.Agree(nil)
	}
	var keys []K
	var failure error
	for rank := c.Size() - 1; rank >= root; rank-- {
		if failure == nil {
			first, length := j.Share(rank)
			keys, failure = keyfile.Read[K](in.file, first, length)
		}
		if rank == root {
			break
		}
		// Even after a failure, since the rank is waiting.
		if err := comm.SendSized(c, rank, keysTag, keys); err != nil {
			return nil, errors.Join(failure, err)
		}
	}
	return keys, c.Agree(failure)
}

// isNarrow reports whether the input's first n keys span few enough values to count.
// If not, timing the counting sort would only time the general one again.
func isNarrow[K constraints.Integer](in *input, n int64) (bool, error) {
	const block = 1 << 20
	lo, hi := uint64(math.MaxUint64), uint64(0)
	for first := int64(0); first < n; first += block {
		keys, err := keyfile.Read[K](in.file, first, min(block, n-first))
		if err != nil {
			return false, err
		}
		lo, hi = min(lo, order.WordOf(slices.Min(keys))), max(hi, order.WordOf(slices.Max(keys)))
		if hi-lo >= countingsort.MaxRange {
			return false, nil
		}
	}
	return true, nil
}
