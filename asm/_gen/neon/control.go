package main

import (
	"iter"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/network"
)

// control is network.Control. It moves neighbouring rows by one instruction, which on Neoverse N1
// takes the vector pipes no longer than the store of one.
type control struct {
	e             emitter
	loads, stores []rowMove // of this turn of a loop
}

// A rowMove is a load or a store, and the index of its instruction.
type rowMove struct {
	x             vector
	base          scalar
	offset, index int
}

func (c *control) Number(n int) scalar                 { return c.e.number(n) }
func (c *control) Copy(p scalar) scalar                { return c.e.compute("MOVD", p) }
func (c *control) Offset(p scalar, bytes int) scalar   { return c.e.compute("ADD", imm(bytes), p) }
func (c *control) Index(p, i scalar, scale int) scalar { return c.e.compute("ADD", i.times(scale), p) }

func (c *control) Steps(from, to scalar, stepBytes int) scalar {
	return c.e.compute("LSR", imm(log2(stepBytes)), c.e.compute("SUB", from, to))
}

func (c *control) Set(p, value scalar)  { c.e.emit("MOVD", value, p) }
func (c *control) Double(p scalar)      { c.e.emit("ADD", p, p) }
func (c *control) Limit(p, most scalar) { c.Set(p, c.e.least(p, most)) }

// Advance ends a turn.
func (c *control) Advance(p scalar, bytes int) {
	c.pairMoves()
	c.e.emit("ADD", imm(bytes), p)
}

func (c *control) Label(name string) { c.e.place(label(name)) }
func (c *control) Jump(to string)    { c.e.branch("B", label(to)) }

func (c *control) jumpIf(branch, to string, a scalar, b operand) {
	c.e.compare(a, b)
	c.e.branch(branch, label(to))
}

func (c *control) JumpIfBelow(to string, p, end scalar) { c.jumpIf("BLO", to, p, end) }
func (c *control) JumpIfIs(to string, p scalar, n int)  { c.jumpIf("BEQ", to, p, imm(n)) }

func (c *control) CountUpTo(to string, p scalar, n int) {
	c.Advance(p, 1)
	c.jumpIf("BLT", to, p, imm(n))
}

func (c *control) Rows(place func(row int) (scalar, int)) network.Stack[vector] {
	next := func(row int, x vector) rowMove {
		base, offset := place(row)
		return rowMove{x, base, offset, len(c.e.code)}
	}
	return network.Stack[vector]{
		Store: func(row int, x vector) {
			m := next(row, x)
			c.stores = append(c.stores, m)
			c.e.store(m.base, m.offset, x)
		},
		Load: func(row int) vector {
			m := next(row, vector{})
			m.x = c.e.load(m.base, m.offset)
			c.loads = append(c.loads, m)
			return m.x
		},
	}
}

// pairMoves joins a load to an earlier one, and a store to a later one. That changes no result,
// since a turn loads each row once and then stores it once.
func (c *control) pairMoves() {
	code := c.e.code
	join := func(kept, dropped int, mnemonic string, operands ...operand) {
		code[kept], code[dropped] = instruction{mnemonic: mnemonic, operands: operands}, instruction{}
	}
	for a, b := range neighbours(c.loads) {
		join(min(a.index, b.index), max(a.index, b.index), "FLDPQ", at(a.base, a.offset), pair(a.x.whole(), b.x.whole()))
	}
	for a, b := range neighbours(c.stores) {
		join(max(a.index, b.index), min(a.index, b.index), "FSTPQ", pair(a.x.whole(), b.x.whole()), at(a.base, a.offset))
	}
	c.e.code = slices.DeleteFunc(code, func(in instruction) bool { return in.mnemonic == "" && in.label == "" })
	c.loads, c.stores = nil, nil
}

// neighbours yields the moves that make pairs, the one at the lower address first.
func neighbours(moves []rowMove) iter.Seq2[rowMove, rowMove] {
	return func(yield func(a, b rowMove) bool) {
		left := slices.SortedFunc(slices.Values(moves), func(a, b rowMove) int { return a.offset - b.offset })
		for ; len(left) > 0; left = left[1:] {
			a := left[0]
			i := slices.IndexFunc(left, func(b rowMove) bool { return b.base == a.base && b.offset == a.offset+vectorBytes })
			if i < 0 {
				continue
			}
			if !yield(a, left[i]) {
				return
			}
			left = slices.Delete(left, i, i+1)
		}
	}
}
