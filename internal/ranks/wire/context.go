package wire

import (
	"fmt"
	"slices"
	"sync"
)

// UnusedContext returns the lowest context that no rank in view is using, and that has no
// tag above the given one. It is collective.
func (v *View) UnusedContext(maxTag int) (int, error) {
	used := v.group.contexts.snapshot()
	err := Allreduce(v, used, func(dst, a, b []uint64) {
		for i := range dst {
			dst[i] = a[i] | b[i]
		}
	})
	if err != nil {
		return 0, err
	}
	context := 0
	for ; context < 1<<contextBits && spaceTag(context, PrivateLane, 1<<TagBits-1) <= maxTag; context++ {
		if used[context/64]>>(context%64)&1 == 0 {
			return context, nil
		}
	}
	return 0, fmt.Errorf("all %d communicators are in use; Free some", context)
}

// Dup returns a view of the same ranks that owns an unused context.
func (v *View) Dup(context int) *View {
	return &View{group: v.newGroup(context, v.group.members), first: v.first, size: v.size, rank: v.rank, ownsContext: true}
}

// Subset is [View.Dup] for some of the ranks in view, which include the caller.
func (v *View) Subset(context int, ranks []int) *View {
	members := make([]int, len(ranks))
	for i, rank := range ranks {
		members[i] = v.SpaceRank(rank)
	}
	return &View{group: v.newGroup(context, members), size: len(ranks), rank: slices.Index(ranks, v.rank), ownsContext: true}
}

func (v *View) newGroup(context int, members []int) *group {
	v.group.contexts.set(context, true)
	return &group{transport: v.group.transport, contexts: v.group.contexts, context: context, members: members}
}

// Free gives up the context, if v owns it. All its views then use the given transport.
func (v *View) Free(closed Transport) {
	if !v.ownsContext {
		return
	}
	g := v.group
	g.transport, v.ownsContext = closed, false
	for _, j := range g.journals {
		if j.Failure() != nil {
			return // its stray messages must never meet a new owner
		}
	}
	g.contexts.set(g.context, false)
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
