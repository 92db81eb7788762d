package network

import "slices"

// A network works on a matrix of rows (vectors) and lanes. Each bit of a
// word's place in the sorted order picks either a row or a lane. A bitonic
// stage compares words whose places differ in one bit, which costs only a min
// and a max if that bit picks a row. So a bit is shuffled out of the lanes
// when it is needed and is not put back until the end. This file finds the
// schedule with the fewest shuffles.

// A layout lists the place bits that pick the lane, least significant first.
// It is a string so that it can be a map key.
type layout string

func (l layout) holds(bit int) bool { return slices.Contains([]byte(l), byte(bit)) }

// A Shuffle is a pair of instructions over two rows. The lane bit at index
// From comes to pick the row, and the bit that picked the row enters at To.
type Shuffle[V any] struct {
	From, To  int
	Low, High func(a, b V) V
}

func (s Shuffle[V]) apply(l layout, rowBit int) layout {
	return layout(slices.Insert(slices.Delete([]byte(l), s.From, s.From+1), s.To, byte(rowBit)))
}

// A step acts on each pair of rows that differ in bit. It is a shuffle, or
// else a comparison.
type step[V any] struct {
	bit     int
	shuffle *Shuffle[V]
	mirror  bool // first reverse the upper run, as a merge of two sorted runs must
}

// memoryOrder is the layout of words that lie sorted in memory.
func (m Machine[V]) memoryOrder() layout { return bitRange(0, Log2(m.Lanes)) }

func bitRange(from, to int) layout {
	var l []byte
	for bit := from; bit < to; bit++ {
		l = append(l, byte(bit))
	}
	return layout(l)
}

// mergeStages returns the comparisons that sort a bitonic run of 1<<bits words.
func mergeStages[V any](bits int) []step[V] {
	var stages []step[V]
	for bit := bits - 1; bit >= 0; bit-- {
		stages = append(stages, step[V]{bit: bit})
	}
	return stages
}

// schedule puts shuffles between the comparisons, and ends in memory order.
// The search is breadth first, so no schedule has fewer.
func (m Machine[V]) schedule(start layout, placeBits int, comparisons []step[V]) []step[V] {
	type state struct {
		layout layout
		done   int
	}
	type path struct {
		state
		steps []step[V]
	}
	seen := map[state]bool{}
	for queue := []path{{state: state{layout: start}}}; ; queue = queue[1:] {
		p := queue[0]
		for ; p.done < len(comparisons) && !p.layout.holds(comparisons[p.done].bit); p.done++ {
			p.steps = append(p.steps, comparisons[p.done])
		}
		if p.done == len(comparisons) && p.layout == m.memoryOrder() {
			return p.steps
		}
		for i, s := range m.Shuffles {
			for bit := range placeBits {
				next := state{s.apply(p.layout, bit), p.done}
				if !p.layout.holds(bit) && !seen[next] {
					seen[next] = true
					steps := slices.Concat(p.steps, []step[V]{{bit: bit, shuffle: &m.Shuffles[i]}})
					queue = append(queue, path{next, steps})
				}
			}
		}
	}
}
