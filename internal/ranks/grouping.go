package ranks

import "github.com/lanesort/lanesort/internal/machine/scratch"

// A Grouping is the destination of each element of a list, and how many go to each.
type Grouping struct {
	To     []int32
	Counts []int
}

// GroupBy returns the grouping of elements that go to the given destinations, of which
// there are n.
func GroupBy(to []int32, n int) Grouping { return Grouping{to, CountEach(to, n)} }

// CountEach returns how often each of n destinations occurs.
func CountEach[D int | int32](to []D, n int) []int {
	counts := make([]int, n)
	for _, destination := range to {
		counts[destination]++
	}
	return counts
}

// each gives every element's position, and its place in order of destination. Elements
// with one destination keep their order.
func (g Grouping) each(visit func(position, place int)) {
	next := Starts(g.Counts)
	for position, destination := range g.To {
		visit(position, next[destination])
		next[destination]++
	}
}

// Group returns a value for each element in order of destination, in memory that f lends.
func Group[T any](f *scratch.Frame, g Grouping, values []T) Column[T] {
	grouped := scratch.Borrow[T](f, len(values))
	g.each(func(position, place int) { grouped[place] = values[position] })
	return Column[T]{Data: grouped, Counts: g.Counts}
}

// GroupPositions is [Group] of the elements' positions.
func GroupPositions[P int | int64](f *scratch.Frame, g Grouping) Column[P] {
	grouped := scratch.Borrow[P](f, len(g.To))
	g.each(func(position, place int) { grouped[place] = P(position) })
	return Column[P]{Data: grouped, Counts: g.Counts}
}

// Ungroup is the inverse of [Group].
func Ungroup[T any](f *scratch.Frame, g Grouping, grouped []T) []T {
	values := scratch.Borrow[T](f, len(g.To))
	g.each(func(position, place int) { values[position] = grouped[place] })
	return values
}
