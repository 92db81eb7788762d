// Package datamap says which rank owns each element of a global array, and
// builds the schedules of loops that index it irregularly.
//
// The functions that make a [Map] are collective, and so are [Map.Localize],
// [Map.LocalizeAll], [Map.Locate] and [Remap]. Bad input on one rank is an error
// on all, and the communicator stays usable.
package datamap

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/schedule"
)

// A Map distributes the indices from 0 to n-1 over ranks. Each rank numbers its
// own from 0.
type Map struct {
	c     *comm.Comm
	n     int64
	owned int
	distribution
}

// A distribution is one rank's knowledge of a kind of map. Its arguments are in range.
type distribution interface {
	global(local int) int64
	local(global int64) (local int, owned bool)
	locate(f *scratch.Frame, globals []int64) ([]schedule.Source, error)
}

// Block gives each rank ceil(n/p) consecutive elements, so the last ranks may
// have fewer, or none.
func Block(c *comm.Comm, n int64) (*Map, error) {
	if err := agreeOn(c, "Block", n, 1); err != nil {
		return nil, err
	}
	starts, size := make([]int64, c.Size()+1), ceilDiv(n, int64(c.Size()))
	for rank := range c.Size() {
		starts[rank+1] = starts[rank] + min(size, n-starts[rank])
	}
	return newMap(c, n, starts[c.Rank()+1]-starts[c.Rank()], blocks{starts, c.Rank()})
}

// Blocks gives each rank as many consecutive elements as it asks for, in rank order.
func Blocks(c *comm.Comm, owned int) (*Map, error) {
	starts := make([]int64, c.Size()+1)
	if err := comm.Allgather(c, []int64{int64(owned)}, starts[1:]); err != nil {
		return nil, err
	}
	for rank := range c.Size() {
		size := starts[rank+1]
		if starts[rank+1] += starts[rank]; starts[rank+1] < starts[rank] {
			return nil, &comm.RankError{Rank: rank, Err: fmt.Errorf("datamap: a block of %d elements", size)}
		}
	}
	return newMap(c, starts[c.Size()], int64(owned), blocks{starts, c.Rank()})
}

// Cyclic gives element i to rank i mod p.
func Cyclic(c *comm.Comm, n int64) (*Map, error) { return BlockCyclic(c, n, 1) }

// BlockCyclic deals blocks of the given size to the ranks in turn.
func BlockCyclic(c *comm.Comm, n, block int64) (*Map, error) {
	if err := agreeOn(c, "BlockCyclic", n, block); err != nil {
		return nil, err
	}
	d := cyclic{block, int64(c.Size()), int64(c.Rank())}
	whole := n / block
	owned := ceilDiv(max(whole-d.rank, 0), d.ranks) * block
	if whole%d.ranks == d.rank {
		owned += n % block
	}
	return newMap(c, n, owned, d)
}

func ceilDiv(a, b int64) int64 { return a/b + min(a%b, 1) }

func newMap(c *comm.Comm, n, owned int64, d distribution) (*Map, error) {
	var problem error
	if owned > math.MaxInt {
		problem = fmt.Errorf("datamap: its %d elements are more than a slice holds", owned)
	}
	if err := c.Agree(problem); err != nil {
		return nil, err
	}
	return &Map{c, n, int(owned), d}, nil
}

// agreeOn checks that all ranks make the same kind and size of map.
func agreeOn(c *comm.Comm, kind string, n, block int64) error {
	type shape struct {
		Kind     [16]byte
		N, Block int64
	}
	mine, all := shape{N: n, Block: block}, make([]shape, c.Size())
	copy(mine.Kind[:], kind)
	if err := comm.Allgather(c, []shape{mine}, all); err != nil {
		return err
	}
	for rank, s := range all {
		var problem error
		switch first := all[0]; {
		case s.N < 0 || s.Block < 1:
			problem = fmt.Errorf("datamap: %d elements in blocks of %d", s.N, s.Block)
		case s.Kind != first.Kind:
			problem = errors.New("datamap: it makes another kind of map than rank 0")
		case s.N != first.N:
			problem = fmt.Errorf("datamap: its array has %d elements, but rank 0's has %d", s.N, first.N)
		case s.Block != first.Block:
			problem = fmt.Errorf("datamap: its blocks have %d elements, but rank 0's have %d", s.Block, first.Block)
		default:
			continue
		}
		return &comm.RankError{Rank: rank, Err: problem}
	}
	return nil
}

// Len returns the number of elements that the caller owns.
func (m *Map) Len() int { return m.owned }

// GlobalLen returns the number of elements on all ranks.
func (m *Map) GlobalLen() int64 { return m.n }

// Global returns the global index of one of the caller's elements. It panics
// unless 0 <= local < m.Len().
func (m *Map) Global(local int) int64 {
	if local < 0 || local >= m.owned {
		panic(fmt.Sprintf("datamap: local index %d of %d", local, m.owned))
	}
	return m.global(local)
}

// Local is the inverse of [Map.Global]. It reports whether the caller owns the element.
func (m *Map) Local(global int64) (local int, owned bool) {
	if global >= 0 && global < m.n {
		if local, owned := m.local(global); owned {
			return local, true
		}
	}
	return 0, false
}

// Locate returns the owner and the local index of any elements.
func (m *Map) Locate(globals []int64) ([]schedule.Source, error) {
	if err := m.c.Agree(checkRange(globals, m.n)); err != nil {
		return nil, err
	}
	return m.locate(nil, globals)
}

func checkRange(globals []int64, n int64) error {
	if i := slices.IndexFunc(globals, func(global int64) bool { return uint64(global) >= uint64(n) }); i >= 0 {
		return fmt.Errorf("datamap: index %d, at position %d, is not in [0, %d)", globals[i], i, n)
	}
	return nil
}

// Remap returns the schedule whose Gather moves an array from one map, as owned,
// to another, as wanted. The maps must be on the same ranks, and equally long.
func Remap(from, to *Map) (*schedule.Schedule, error) {
	var problem error
	if from.n != to.n || from.c.Size() != to.c.Size() {
		problem = fmt.Errorf("datamap: Remap of %d elements on %d ranks to %d on %d", from.n, from.c.Size(), to.n, to.c.Size())
	}
	if err := from.c.Agree(problem); err != nil {
		return nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	globals := scratch.Borrow[int64](f, to.owned)
	for local := range globals {
		globals[local] = to.global(local)
	}
	return from.fetch(f, globals)
}

// fetch returns the schedule that wants the given elements.
func (m *Map) fetch(f *scratch.Frame, globals []int64) (*schedule.Schedule, error) {
	sources, err := m.locate(f, globals)
	if err != nil {
		return nil, err
	}
	return schedule.New(m.c, m.owned, sources)
}
