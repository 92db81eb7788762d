package comm

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// Dup returns a communicator of the same ranks whose messages never meet c's.
// It is collective, and the limits of [Comm.Split] apply.
func (c *Comm) Dup() (*Comm, error) {
	context, err := c.unusedContext("Dup")
	if err != nil {
		return nil, err
	}
	g := *c.group
	g.context = context
	c.contexts.set(context, true)
	return &Comm{group: &g, first: c.first, size: c.size, rank: c.rank}, nil
}

// Split returns a communicator of the ranks that pass the same color, ordered
// by key and then by rank in c. A rank whose color is negative gets nil.
//
// Split is collective. A rank must not be in two calls of Split or Dup at once,
// and can hold up to 2047 of their results, or fewer in a [TagLimiter]; see [Comm.Free].
func (c *Comm) Split(color, key int) (*Comm, error) {
	context, err := c.unusedContext("Split")
	if err != nil {
		return nil, err
	}
	type choice struct{ color, key, rank int }
	choices := make([]choice, c.size)
	if err := Allgather(c.private(), []choice{{color, key, c.rank}}, choices); err != nil || color < 0 {
		return nil, err
	}
	choices = slices.DeleteFunc(choices, func(ch choice) bool { return ch.color != color })
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.key, b.key) })

	part := &Comm{group: &group{space: c.space, contexts: c.contexts, context: context}, size: len(choices)}
	for i, ch := range choices {
		part.members = append(part.members, c.spaceRank(ch.rank))
		if ch.rank == c.rank {
			part.rank = i
		}
	}
	c.contexts.set(context, true)
	return part, nil
}

// Free releases a result of Split or Dup, which must have no message under way.
// From then on its messages fail, and so do those of its views and schedules.
// Free sends nothing. On any other Comm, nil included, it does nothing.
func (c *Comm) Free() {
	if c != nil && c.context != 0 && !c.view {
		c.contexts.set(c.context, false)
		c.space = freed{c.space}
		c.view = true // a second Free must not release the context's next owner
	}
}

// unusedContext returns the lowest context that no rank of c is using.
func (c *Comm) unusedContext(name string) (int, error) {
	if err := c.begin(call{Name: named(name)}); err != nil {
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
	limit := c.contextLimit()
	for context := range limit {
		if used[context/64]>>(context%64)&1 == 0 {
			return context, nil
		}
	}
	return 0, fmt.Errorf("comm: %s: all %d communicators are in use; Free some", name, limit)
}

// contextLimit returns how many contexts the space has the tags for.
func (c *Comm) contextLimit() int {
	limit := 1 << contextBits
	if s, ok := c.space.(TagLimiter); ok {
		for limit > 0 && spaceTag(limit-1, privateLane, MaxTag) > s.MaxTag() {
			limit--
		}
	}
	return limit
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
