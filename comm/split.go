package comm

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sync"
)

// Dup returns a communicator of the same ranks whose messages never meet c's.
// It is collective, and the limits of [Comm.Split] apply.
func (c *Comm) Dup() (*Comm, error) {
	context, err := c.unusedContext(dupCall)
	if err != nil {
		return nil, err
	}
	dup := *c
	dup.context, dup.lane, dup.view = context, userLane, false
	c.contexts.set(context, true)
	return &dup, nil
}

// Split returns a communicator of the ranks that pass the same color, ordered
// by key and then by rank in c. A rank whose color is negative gets nil.
//
// Split is collective. A rank must not be in two calls of Split or Dup at once,
// and can hold up to 2047 of their results; see [Comm.Free].
func (c *Comm) Split(color, key int) (*Comm, error) {
	context, err := c.unusedContext(splitCall)
	if err != nil {
		return nil, err
	}
	type choice struct{ color, key, rank int }
	choices := make([]choice, c.size)
	if err := Allgather(c.Library(), []choice{{color, key, c.rank}}, choices); err != nil || color < 0 {
		return nil, err
	}
	choices = slices.DeleteFunc(choices, func(ch choice) bool { return ch.color != color })
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.key, b.key) })

	part := &Comm{space: c.space, contexts: c.contexts, context: context, size: len(choices)}
	for i, ch := range choices {
		part.members = append(part.members, c.spaceRank(ch.rank))
		if ch.rank == c.rank {
			part.rank = i
		}
	}
	c.contexts.set(context, true)
	return part, nil
}

// Free releases a result of Split or Dup, which must have no message under way
// and must not be used again. It sends nothing. On any other Comm, nil
// included, it does nothing.
func (c *Comm) Free() {
	if c != nil && c.context != 0 && !c.view {
		c.contexts.set(c.context, false)
		c.view = true // a second Free must not release the context's next owner
	}
}

// unusedContext returns the lowest context that no rank of c is using.
func (c *Comm) unusedContext(kind callKind) (int, error) {
	if err := c.begin(call{Kind: kind}); err != nil {
		return 0, err
	}
	used := c.contexts.snapshot()
	err := allreduce(c, used, func(dst, a, b []uint64) {
		for i := range dst {
			dst[i] = a[i] | b[i]
		}
	})
	if err != nil {
		return 0, err
	}
	for i, word := range used {
		if ^word != 0 {
			return 64*i + bits.TrailingZeros64(^word), nil
		}
	}
	return 0, fmt.Errorf("comm: %v: all %d communicators are in use; Free some", kind, 1<<contextBits)
}

// A contextSet records the contexts that one rank is using.
type contextSet struct {
	mu   sync.Mutex
	used [1 << contextBits / 64]uint64
}

func newContextSet() *contextSet {
	s := new(contextSet)
	s.set(0, true)
	return s
}

func (s *contextSet) set(context int, used bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	bit := uint64(1) << (context % 64)
	if used {
		s.used[context/64] |= bit
	} else {
		s.used[context/64] &^= bit
	}
}

func (s *contextSet) snapshot() []uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.used[:])
}
