// Package countingsort sorts integers in place, in one slice or over the ranks of
// a communicator. It takes any range, and is fastest for a narrow one.
//
// Bare keys need not travel: the ranks add up their counts, and each writes its
// own part from them. Where a rank has fewer keys than the range has values,
// a general sort does the work, so time and memory always follow the keys.
package countingsort

import (
	"errors"
	"fmt"
	"math"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/sortkernels"
)

// Sort sorts the keys of all ranks in place: each rank keeps its length, and the
// ranks' keys, end to end, ascend.
//
// Sort is collective. If a key lies outside a given [Range], or the ranks'
// arguments do not fit together, all ranks get an error and keep their keys as they were.
func Sort[K constraints.Integer](c *comm.Comm, keys []K, opts ...Option) error {
	l, err := survey(c, "countingsort.Sort", keys, opts, nil)
	switch {
	case err != nil || l.total == 0:
		return err
	case l.isSparse(keysPerValue):
		err = sortSparse(l, keys)
	default:
		err = sortFromCounts(l, keys)
	}
	return named(err)
}

// sortFromCounts sums the ranks' histograms, and writes the caller's part from the sums.
func sortFromCounts[K constraints.Integer](l layout[K], keys []K) error {
	f := scratch.OpenFrame()
	defer f.Close()
	counts, first := l.histogram(f, keys), ranks.Sum(l.held[:l.Rank()])
	if l.total <= math.MaxUint32 { // narrow sums halve the traffic
		if err := comm.Allreduce(l.Comm, counts, comm.Sum); err != nil {
			return err
		}
		clip(counts, counts, uint32(first), uint32(len(keys)))
	} else {
		sums := widen(counts)
		if err := comm.Allreduce(l.Comm, sums, comm.Sum); err != nil {
			return err
		}
		clip(counts, sums, uint64(first), uint64(len(keys)))
	}
	l.expand(keys, counts)
	return nil
}

func named(err error) error {
	if err != nil {
		return fmt.Errorf("countingsort: %w", err)
	}
	return nil
}

// SortWithIdx is like [Sort], but moves each idx[i] with keys[i]. It is stable:
// equal keys stay in order of rank and then of position. I must not hold pointers.
func SortWithIdx[K constraints.Integer, I any](c *comm.Comm, keys []K, idx []I, opts ...Option) error {
	problem := checkPairs(keys, idx)
	if raw.HasPointers[I]() {
		problem = fmt.Errorf("countingsort: a %T holds pointers, which cannot cross ranks", idx)
	}
	l, err := survey(c, "countingsort.SortWithIdx", keys, opts, problem, ranks.Carries[I]("indices"))
	switch {
	case err != nil || l.total == 0:
		return err
	case l.isSparse(pairsPerValue):
		return named(sortSparseWithIdx(l, keys, idx))
	}
	if err := exchange(l, keys, idx); err != nil {
		return named(err)
	}
	// They arrived in order of rank and position, so a stable sort finishes.
	sortkernels.SortWithIdx(keys, idx)
	return nil
}

// SortLocal is [Sort] for one slice. Where the range is not known to be narrow,
// [sortkernels.Sort] counts by itself whenever that pays.
func SortLocal[K constraints.Integer](keys []K, opts ...Option) error {
	s, err := localSpan(keys, opts)
	if err != nil || len(keys) == 0 {
		return err
	}
	if s.tooWideFor(int64(len(keys)), keysPerValue) {
		sortkernels.Sort(keys)
		return nil
	}
	f := scratch.OpenFrame()
	defer f.Close()
	s.expand(keys, s.histogram(f, keys))
	return nil
}

// SortLocalWithIdx is [SortWithIdx] for one slice. I may hold pointers.
func SortLocalWithIdx[K constraints.Integer, I any](keys []K, idx []I, opts ...Option) error {
	if err := checkPairs(keys, idx); err != nil {
		return err
	}
	s, err := localSpan(keys, opts)
	if err != nil || len(keys) == 0 {
		return err
	}
	if s.tooWideFor(int64(len(keys)), pairsPerValue) {
		sortkernels.SortWithIdx(keys, idx)
		return nil
	}
	f := scratch.OpenFrame()
	defer f.Close()
	counts := s.histogram(f, keys)
	cursors, next := scratch.Numbers[uint32](f, len(counts)), uint32(0)
	for i, count := range counts {
		cursors[i], next = next, next+count
	}
	for i, element := range append([]I(nil), idx...) {
		cursor := &cursors[s.offset(keys[i])]
		idx[*cursor] = element
		*cursor++
	}
	s.expand(keys, counts)
	return nil
}

func checkPairs[K constraints.Integer, I any](keys []K, idx []I) error {
	switch {
	case len(idx) != len(keys):
		return fmt.Errorf("countingsort: %d keys but %d indices", len(keys), len(idx))
	case raw.Overlap(keys, idx):
		return errors.New("countingsort: keys and idx overlap")
	default:
		return nil
	}
}
