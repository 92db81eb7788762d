package main

import "fmt"

// An operand is part of an instruction. Its text is known once registers are allocated.
type operand interface {
	fmt.Stringer
	registers() []*register
}

// A scalar is a general register.
type scalar struct{ *register }

func newScalar() scalar { return scalar{&register{bank: &generalBank, count: 1}} }

func (s scalar) String() string         { return fmt.Sprint("R", s.number) }
func (s scalar) registers() []*register { return []*register{s.register} }

// times is s as the last source of an addition or an address, which can scale it by a
// power of two.
func (s scalar) times(factor int) operand {
	if factor == 1 {
		return s
	}
	return compose("%v<<%v", s, plain(log2(factor)))
}

// A vector is one of a run of consecutive vector registers. Its text is only its number,
// since each instruction spells it in its own way.
type vector struct {
	*register
	index int
}

// newVectors returns consecutive registers, as a table lookup needs.
func newVectors(n int) []vector {
	run, vectors := &register{bank: &vectorBank, count: n}, make([]vector, n)
	for i := range vectors {
		vectors[i] = vector{run, i}
	}
	return vectors
}

func newVector() vector { return newVectors(1)[0] }

func (x vector) code() int              { return x.number + x.index }
func (x vector) String() string         { return fmt.Sprint(x.code()) }
func (x vector) registers() []*register { return []*register{x.register} }

// laneLetters name lanes by their size.
var laneLetters = map[int]literal{1: "B", 2: "H", 4: "S", 8: "D"}

// as is x in lanes of a size.
func (x vector) as(laneBytes int) operand {
	return compose("V%v.%v%v", x, laneLetters[laneBytes], plain(vectorBytes/laneBytes))
}

func (x vector) lowHalfAs(laneBytes int) operand {
	return compose("V%v.%v%v", x, laneLetters[laneBytes], plain(vectorBytes/2/laneBytes))
}

func (x vector) lane(laneBytes, i int) operand {
	return compose("V%v.%v[%v]", x, laneLetters[laneBytes], plain(i))
}

// whole is x as loads and stores name it.
func (x vector) whole() operand { return compose("F%v", x) }

// A literal is an operand with no register to allocate.
type literal string

func (l literal) String() string       { return string(l) }
func (literal) registers() []*register { return nil }

func plain(n int) literal { return literal(fmt.Sprint(n)) }
func imm(n int) literal   { return "$" + plain(n) }

// A composite is an operand made of others.
type composite struct {
	parts []operand
	text  func() string
}

func compose(format string, parts ...operand) composite {
	return composite{parts, func() string {
		var args []any
		for _, part := range parts {
			args = append(args, part)
		}
		return fmt.Sprintf(format, args...)
	}}
}

func (c composite) String() string { return c.text() }

func (c composite) registers() (all []*register) {
	for _, part := range c.parts {
		all = append(all, part.registers()...)
	}
	return all
}

func at(p scalar, offset int) operand { return compose("%v(%v)", plain(offset), p) }

// element addresses element i of the array at p.
func element(p, i scalar, size int) operand { return compose("(%v)(%v)", p, i.times(size)) }

func pair(a, b operand) operand { return compose("(%v, %v)", a, b) }
