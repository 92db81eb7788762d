// Package hypercube sorts keys that are spread over the ranks of a
// communicator.
//
// Each rank sorts its own keys. The ranks then find exactly where their shares divide,
// send each key to its rank, and merge what arrives. Equal keys are shared out, so every
// rank gets the number of keys that was asked for, whatever the keys and however many
// ranks there are. Where a message to every rank would cost too much, keys travel in a
// few levels, first to a group of ranks and then within it. With two groups a level, that
// is hypercube quicksort. [Classic] chooses the textbook form of it. Many keys that carry
// nothing travel after the first radix pass of the local sort instead, and need no merge.
//
// [Sort] and [SortWithIdx] take numbers. [Order] and [Top] take strings, several columns
// and nulls. [Select] and [Quantiles] find single keys without moving the rest.
package hypercube

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// Key is a number that can be sorted.
type Key = sortkernels.Key

// Sort sorts the keys of all ranks and returns the caller's part: the ranks'
// parts, end to end, are what [sortkernels.Sort] makes of all the keys. Of n
// keys on p ranks each gets n/p, and the first n%p ranks one more, unless
// [Counts], [Weights] or [KeepTies] ask for other shares.
//
// Sort is collective. It consumes keys, whose storage holds the result if
// len(keys) is enough; it never touches the capacity beyond. If the ranks'
// arguments do not fit together, all get a [comm.RankError] and keep their keys.
func Sort[K Key](c *comm.Comm, keys []K, opts ...Option) ([]K, error) {
	j := newJob(opts)
	defer j.close()
	keyType := order.TypeOf[K]()
	problem, facts := j.checkClassic(keyType, c.Size()), pivotFacts(pivotsOf[K](j.settings))
	if err := j.open(c, "hypercube.Sort", "sorts "+keyType.String()+" keys", len(keys), problem, facts...); err != nil {
		return nil, err
	}
	if j.strategy != exactSplits {
		return sortClassic(j, slices.Clip(keys))
	}
	h := held[K, struct{}]{keys: slices.Clip(keys), idx: make([]struct{}, len(keys))}
	if err := h.sort(j); err != nil {
		return nil, err
	}
	return h.keys, nil
}

// SortWithIdx is like [Sort], but moves each idx[i] with keys[i] and consumes
// both. It is stable: keys that [cmp.Compare] calls equal stay in order of rank
// and then of position. I must not hold pointers.
func SortWithIdx[K Key, I any](c *comm.Comm, keys []K, idx []I, opts ...Option) ([]K, []I, error) {
	j := newJob(opts)
	defer j.close()
	deed := fmt.Sprintf("sorts %v keys with %d-byte indices", order.TypeOf[K](), raw.Size[I]())
	if err := j.open(c, "hypercube.SortWithIdx", deed, len(keys), checkPairs(keys, idx, j.strategy), ranks.Carries[I]("indices")); err != nil {
		return nil, nil, err
	}
	h := held[K, I]{keys: slices.Clip(keys), idx: slices.Clip(idx), stable: true}
	if err := h.sort(j); err != nil {
		return nil, nil, err
	}
	return h.keys, h.idx, nil
}

func checkPairs[K Key, I any](keys []K, idx []I, how strategy) error {
	switch {
	case how != exactSplits:
		return errors.New("hypercube: SortWithIdx has no classic form, which would not be stable")
	case raw.HasPointers[I]():
		return fmt.Errorf("hypercube: a %T holds pointers, which cannot cross ranks", idx)
	case len(idx) != len(keys):
		return fmt.Errorf("hypercube: %d keys but %d indices", len(keys), len(idx))
	case raw.Overlap(keys, idx):
		return errors.New("hypercube: keys and idx overlap")
	default:
		return nil
	}
}
