package comm

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Dup returns a communicator of the same ranks whose messages never meet c's.
// It is collective, and the limits of [Comm.Split] apply.
func (c *Comm) Dup() (*Comm, error) {
	context, err := c.unusedContext("Dup")
	if err != nil {
		return nil, err
	}
	return (*Comm)(c.view().Dup(context)), nil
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
	choices := make([]choice, c.Size())
	if err := Allgather(c.Library(), []choice{{color, key, c.Rank()}}, choices); err != nil || color < 0 {
		return nil, err
	}
	choices = slices.DeleteFunc(choices, func(ch choice) bool { return ch.color != color })
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.key, b.key) })

	members := make([]int, len(choices))
	for i, ch := range choices {
		members[i] = ch.rank
	}
	return (*Comm)(c.view().Subset(context, members)), nil
}

// Free releases a result of Split or Dup, which must have no message under way.
// From then on its messages fail, and so do those of its views and schedules.
// Free sends nothing. On any other Comm, nil included, it does nothing.
func (c *Comm) Free() {
	if c != nil {
		c.view().Free(transport{freed{c.Space()}})
	}
}

// unusedContext opens the named call, and returns a context that no rank of c is using.
func (c *Comm) unusedContext(name string) (int, error) {
	if err := c.begin(call{Name: name}); err != nil {
		return 0, err
	}
	maxTag := math.MaxInt
	if s, ok := c.Space().(TagLimiter); ok {
		maxTag = s.MaxTag()
	}
	context, err := c.view().UnusedContext(maxTag)
	if err != nil {
		return 0, fmt.Errorf("comm: %s: %w", name, err)
	}
	return context, nil
}
