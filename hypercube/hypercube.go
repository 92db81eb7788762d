// Package hypercube sorts keys that are spread over the ranks of a
// communicator.
//
// It is a quicksort on ranks. Each step halves a group of ranks, finds the key
// at which the halves must divide, and moves every key to its half. When the
// groups are single ranks, each sorts what it holds. The splits are exact and
// equal keys are shared out, so every rank holds its final number of keys from
// the first step on, whatever the keys and however many ranks there are.
// [Classic] chooses the textbook algorithm instead.
package hypercube

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/sortkernels"
)

// Key is a number that can be sorted.
type Key = sortkernels.Key

// Sort sorts the keys of all ranks and returns the caller's part: the ranks'
// parts, end to end, are what [sortkernels.Sort] makes of all the keys. Of n
// keys on p ranks each gets n/p, and the first n%p ranks one more.
//
// Sort is collective. It consumes keys, whose storage holds the result if
// len(keys) is enough; it never touches the capacity beyond. If the ranks'
// arguments do not fit together, all get a [comm.RankError] and keep their keys.
func Sort[K Key](c *comm.Comm, keys []K, opts ...Option) ([]K, error) {
	set := newSettings(opts)
	sort := sortkernels.GetSortFunction[K](set.local...)
	mine := setupOf[K](set.local)
	mine.Strategy = set.strategy
	g, err := newGroup(c, len(keys), mine, set.checkClassic(mine.Keys, c.Size()), pivotFacts(pivotsOf[K](set))...)
	if err != nil {
		return nil, err
	}
	if set.strategy != exactSplits {
		return sortClassic(g, slices.Clip(keys), sort, set)
	}
	f := scratch.OpenFrame()
	defer f.Close()
	s := keySorter[K]{keys: slices.Clip(keys), spare: spare[K]{frame: f}}
	lengths := g.shares
	if err := g.descend(s.split); err != nil {
		return nil, err
	}
	sort(s.keys)
	g.lap(&g.stats.Sort)
	g.report(set.stats, lengths)
	return s.keys, nil
}

// SortWithIdx is like [Sort], but moves each idx[i] with keys[i] and consumes
// both. It is stable: keys that [cmp.Compare] calls equal stay in order of rank
// and then of position. I must not hold pointers.
func SortWithIdx[K Key, I any](c *comm.Comm, keys []K, idx []I, opts ...Option) ([]K, []I, error) {
	set := newSettings(opts)
	sort := sortkernels.GetSortWithIdxFunction[K, I](set.local...)
	mine := setupOf[K](set.local)
	mine.Stable, mine.IdxBytes = true, int64(raw.Size[I]())
	g, err := newGroup(c, len(keys), mine, checkPairs(keys, idx, set.strategy))
	if err != nil {
		return nil, nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	s := pairSorter[K, I]{keys: slices.Clip(keys), idx: slices.Clip(idx), spareKeys: spare[K]{frame: f}, spareIdx: spare[I]{frame: f}}
	lengths := g.shares
	if err := g.descend(s.split); err != nil {
		return nil, nil, err
	}
	sort(s.keys, s.idx)
	g.lap(&g.stats.Sort)
	g.report(set.stats, lengths)
	return s.keys, s.idx, nil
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
