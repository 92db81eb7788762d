package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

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

// A shuffle is a pair of instructions over two rows. The lane bit at index
// from comes to pick the row, and the bit that picked the row enters at to.
type shuffle struct {
	from, to  int
	low, high func(a, b vector) vector
}

func (s shuffle) apply(l layout, rowBit int) layout {
	return layout(slices.Insert(slices.Delete([]byte(l), s.from, s.from+1), s.to, byte(rowBit)))
}

// shuffles lists those that need no index register.
func (v variant) shuffles() []shuffle {
	plain := func(instruction func(...Op)) func(a, b vector) vector {
		return func(a, b vector) vector { return v.op(instruction, b, a) }
	}
	with := func(instruction func(...Op), control uint8) func(a, b vector) vector {
		return func(a, b vector) vector { return v.op(instruction, U8(control), b, a) }
	}
	q := byWidth(v, 1, 0) // the lane bit that picks a half of 128 bits
	list := []shuffle{{q, q, plain(VPUNPCKLQDQ), plain(VPUNPCKHQDQ)}}
	if v.wordBytes == 4 {
		list = append(list,
			shuffle{0, 1, with(VSHUFPS, 0x88), with(VSHUFPS, 0xdd)},
			shuffle{1, 0, plain(VPUNPCKLDQ), plain(VPUNPCKHDQ)})
	}
	if v.avx512() {
		return append(list,
			shuffle{q + 1, q + 2, with(VSHUFI64X2, 0x88), with(VSHUFI64X2, 0xdd)},
			shuffle{q + 2, q + 2, with(VSHUFI64X2, 0x44), with(VSHUFI64X2, 0xee)})
	}
	halves := func(ops ...Op) { VPERM2I128(ops[0], ops[1], ops[2], ops[3]) }
	return append(list, shuffle{q + 1, q + 1, with(halves, 0x20), with(halves, 0x31)})
}

// A step acts on each pair of rows that differ in bit. It is a shuffle, or
// else a comparison.
type step struct {
	bit     int
	shuffle *shuffle
	mirror  bool // first reverse the upper run, as a merge of two sorted runs must
}

// memoryOrder is the layout of words that lie sorted in memory.
func (v variant) memoryOrder() layout { return bitRange(0, log2(v.lanes())) }

func bitRange(from, to int) layout {
	var l []byte
	for bit := from; bit < to; bit++ {
		l = append(l, byte(bit))
	}
	return layout(l)
}

// mergeStages returns the comparisons that sort a bitonic run of 1<<bits words.
func mergeStages(bits int) []step {
	var stages []step
	for bit := bits - 1; bit >= 0; bit-- {
		stages = append(stages, step{bit: bit})
	}
	return stages
}

// schedule puts shuffles between the comparisons, and ends in memory order.
// The search is breadth first, so no schedule has fewer.
func (v variant) schedule(start layout, placeBits int, comparisons []step) []step {
	type state struct {
		layout layout
		done   int
	}
	type path struct {
		state
		steps []step
	}
	shuffles := v.shuffles()
	seen := map[state]bool{}
	for queue := []path{{state: state{layout: start}}}; ; queue = queue[1:] {
		p := queue[0]
		for ; p.done < len(comparisons) && !p.layout.holds(comparisons[p.done].bit); p.done++ {
			p.steps = append(p.steps, comparisons[p.done])
		}
		if p.done == len(comparisons) && p.layout == v.memoryOrder() {
			return p.steps
		}
		for i, s := range shuffles {
			for bit := range placeBits {
				next := state{s.apply(p.layout, bit), p.done}
				if !p.layout.holds(bit) && !seen[next] {
					seen[next] = true
					steps := slices.Concat(p.steps, []step{{bit: bit, shuffle: &shuffles[i]}})
					queue = append(queue, path{next, steps})
				}
			}
		}
	}
}
