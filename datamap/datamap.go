// Package datamap says which rank owns each element of a global array, and
// builds the schedules of loops that index it irregularly.
//
// The functions that make a [Map] are collective, and so are [Map.Localize],
// [Map.LocalizeAll], [Map.Locate] and [Remap]. Bad input on one rank is an error
// on all, and the communicator stays usable.
package datamap

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/plan"
	"github.com/lanesort/lanesort/schedule"
)

// A Map distributes the indices from 0 to n-1 over ranks. Each rank numbers its
// own from 0.
type Map struct {
	c     *comm.Comm
	n     int64
	owned int
	shape string // the same on all ranks, and tells it from maps that distribute otherwise
	distribution

	allowsMissing bool
}

// A distribution is one rank's knowledge of a kind of map. Its arguments are in range.
type distribution interface {
	fmt.Stringer
	global(local int) int64
	local(global int64) (local int, owned bool)
	locate(f *scratch.Frame, globals []int64) ([]schedule.Source, error)
}

// Block gives each rank ceil(n/p) consecutive elements, so the last ranks may
// have fewer, or none.
func Block(c *comm.Comm, n int64) (*Map, error) {
	c, err := open(c, "datamap.Block", n, 1, nil)
	if err != nil {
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
	c, err := ranks.Open(c, "datamap.Blocks", nil)
	if err != nil {
		return nil, err
	}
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
	c, err := open(c, "datamap.BlockCyclic", n, block, nil)
	if err != nil {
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
	return &Map{c: c, n: n, owned: int(owned), shape: fmt.Sprintf("%d elements %v", n, d), distribution: d}, nil
}

// open starts the named function, which makes a map of n elements.
func open(c *comm.Comm, name string, n, block int64, problem error) (*comm.Comm, error) {
	if n < 0 || block < 1 {
		problem = fmt.Errorf("datamap: %d elements in blocks of %d", n, block)
	}
	return ranks.Open(c, name, problem,
		ranks.Fact{Own: fmt.Sprintf("its array has %d elements", n), First: fmt.Sprintf("rank 0's has %d", n)},
		ranks.Fact{Own: fmt.Sprintf("its blocks have %d elements", block), First: fmt.Sprintf("rank 0's have %d", block)})
}

// open starts one of the methods.
func (m *Map) open(method string, problem error) error {
	_, err := ranks.Open(m.c, "datamap.Map."+method, problem, ranks.Does("has a map of %s", m.shape))
	return err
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
	if err := m.open("Locate", checkRange(globals, 0, m.n)); err != nil {
		return nil, err
	}
	return m.locate(nil, globals)
}

// checkRange checks that globals are in [least, n). Only an index that stands for no element is below 0.
func checkRange(globals []int64, least, n int64) error {
	if i := slices.IndexFunc(globals, func(global int64) bool { return global < least || global >= n }); i >= 0 {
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
	_, err := ranks.Open(from.c, "datamap.Remap", problem, ranks.Does("remaps from %s", from.shape), ranks.Does("remaps to %s", to.shape))
	if err != nil {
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
	p, err := plan.FromSources(m.c, m.owned, sources)
	return (*schedule.Schedule)(p), err
}
