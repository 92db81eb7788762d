package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// An arranger moves the chosen lanes of x to the front, in order, and the rest
// to the back, in reverse order. It is given the choice in both its forms.
type arranger func(x vector, chosen condition, bits scalar) vector

// arranging returns the variant whose vectors an arranger takes. Words of 16 bits have no
// permutation across 16 bytes, and a table for more would be too large.
func (v variant) arranging() variant {
	if v.wordBytes == 2 {
		return v.inHalfVectors()
	}
	return v
}

func (v variant) arranger() arranger {
	if v.wordBytes == 2 {
		var indexes []byte
		for choice := range 1 << v.lanes() {
			indexes = append(indexes, contract.Arrangement(choice, v.lanes(), v.wordBytes)...)
		}
		table := address(v.table("Arrangements", indexes))
		return func(x vector, _ condition, bits scalar) vector {
			doubled := address(Mem{Base: bits, Index: bits, Scale: 1})
			return v.op(VPSHUFB, Mem{Base: table, Index: doubled, Scale: 8}, x)
		}
	}
	if v.lanes() > 8 {
		// A table would be too large. Compressing straight to memory is
		// several times slower on Zen 4 than this.
		reversal := v.load(v.dwords("Reversal", v.lanes(), func(i int) int { return v.lanes() - 1 - i }))
		return func(x vector, chosen condition, _ scalar) vector {
			rest := K()
			KNOTW(chosen, rest)
			result := v.op(VPERMD, v.op(func(o ...Op) { VPCOMPRESSD_Z(o[0], o[1], o[2]) }, x, rest), reversal)
			VPCOMPRESSD(x, chosen, result)
			return result
		}
	}

	var indexes []byte // eight for each choice
	for choice := range 1 << v.lanes() {
		indexes = append(indexes, contract.Arrangement(choice, v.lanes(), 8/v.lanes())...)
	}
	table := address(v.table("Arrangements", indexes))
	return func(x vector, _ condition, bits scalar) vector {
		widened := v.op(v.byISA(VPMOVZXBD, VPMOVZXBQ), Mem{Base: table, Index: bits, Scale: 8})
		return v.op(v.byISA(VPERMD, VPERMQ), x, widened)
	}
}

// maskOf is the inverse of bits, for the arranger that needs it.
func (v variant) maskOf(bits scalar) condition {
	if v.lanes() <= 8 {
		return nil
	}
	k := K()
	KMOVW(bits.As32(), k)
	return k
}

func (v variant) partition() {
	v.partitionBody(v.arranging().comparable)
}

func (v variant) partitionCoded() {
	v.partitionBody(v.arranging().code().comparable().encode)
}

// twoSides is where a partition writes: the lesser words from left on, and the rest
// back from gap bytes further.
type twoSides struct {
	variant
	arrange   arranger
	isLess    func(vector) condition
	left, gap scalar
}

// write places x, the i-th vector since gap was last brought up to date.
func (s twoSides) write(x vector, i int) {
	less := s.isLess(x)
	bits := s.bits(less)
	left, right := Mem{Base: s.left}, Mem{Base: s.left, Index: s.gap, Scale: 1, Disp: -(i + 1) * s.vectorBytes}
	if s.implementation == compress {
		rest := K()
		KNOTW(less, rest)
		VPCOMPRESSD(x, less, left)
		LEAQ(s.at(s.left, popcount(bits)), s.left)
		VPCOMPRESSD(x, rest, right)
		return
	}
	x = s.arrange(x, less, bits)
	s.move(x, left)
	s.move(x, right)
	LEAQ(s.at(s.left, popcount(bits)), s.left)
}

// writePart places as many of the first words of x as leave a gap of whole vectors, and
// returns their size. It must go first, while the two stores cannot collide. The other
// lanes count as lesser, and are overwritten.
func (s twoSides) writePart(x vector) (partBytes scalar) {
	partBytes = clone(s.gap)
	ANDQ(U8(s.vectorBytes-1), partBytes)
	present, lanes := GP64(), clone(partBytes)
	SHRQ(U8(log2(s.wordBytes)), lanes)
	MOVL(U32(1<<s.lanes()-1), present.As32())
	BZHIQ(lanes, present, present)
	bits := s.bits(s.isLess(x))
	ANDQ(present, bits)
	XORQ(U32(1<<s.lanes()-1), present)
	ORQ(bits, present)
	x = s.arrange(x, s.maskOf(present), present)
	s.move(x, Mem{Base: s.left})
	s.move(x, Mem{Base: s.left, Index: s.gap, Scale: 1, Disp: -s.vectorBytes})
	LEAQ(s.at(s.left, popcount(bits)), s.left)
	SUBQ(partBytes, s.gap)
	return partBytes
}

// partitionInto reads src from its end, so that the gap also says where.
func (v variant) partitionInto() {
	v = v.arranging()
	pivot, src := v.comparable(v.splat("pivot")), base("src")
	isLess := func(x vector) condition { return v.less(v.comparable(x), pivot) }
	sides := twoSides{v, v.arranger(), isLess, base("dst"), length("src")}
	SHLQ(U8(log2(v.wordBytes)), sides.gap)
	ADDQ(sides.writePart(v.load(Mem{Base: src})), src)

	Label("vector")
	sides.write(v.load(Mem{Base: src, Index: sides.gap, Scale: 1, Disp: -v.vectorBytes}), 0)
	SUBQ(U8(v.vectorBytes), sides.gap)
	JNZ(LabelRef("vector"))

	SUBQ(base("dst"), sides.left)
	SHRQ(U8(log2(v.wordBytes)), sides.left)
	Store(sides.left, Return("left"))
	end()
}

// partitionBody sets both ends of keys aside, to make room. It then reads a
// group from whichever side has less room, and writes each arranged vector to
// both sides, where only the lanes that belong there are kept.
func (v variant) partitionBody(prepare func(vector) vector) {
	a := v.arranging()
	pivot := a.comparable(a.splat("pivot"))
	keys, state := base("keys"), param("state")
	field := func(offset int) Mem { return Mem{Base: state, Disp: offset} }
	readLeft, readRight, writeLeft, gap := GP64(), GP64(), GP64(), GP64()
	cursors := []struct {
		register scalar
		offset   int
	}{{readLeft, contract.StateReadLeft}, {readRight, contract.StateReadRight}, {writeLeft, contract.StateWriteLeft}}

	sides := twoSides{a, a.arranger(), func(x vector) condition { return a.less(prepare(x), pivot) }, writeLeft, gap}

	MOVQ(field(contract.StateGap), gap)
	TESTQ(gap, gap)
	JZ(LabelRef("start"))
	for _, c := range cursors {
		MOVQ(field(c.offset), c.register)
		ADDQ(keys, c.register)
	}
	JMP(LabelRef("resume"))

	Label("start")
	MOVQ(length("keys"), gap)
	SHLQ(U8(log2(v.wordBytes)), gap)
	MOVQ(keys, writeLeft)
	LEAQ(Mem{Base: keys, Index: gap, Scale: 1, Disp: -contract.GroupBytes}, readRight)
	MOVBQZX(gap.As8(), readLeft) // the bytes that make no whole group
	LEAQ(Mem{Base: keys, Index: readLeft, Scale: 1, Disp: contract.GroupBytes}, readLeft)
	for i := 0; i < contract.GroupBytes; i += v.vectorBytes {
		v.move(v.load(Mem{Base: readRight, Disp: i}), field(contract.StateHeld+i))
	}
	for i := 0; i < 2*contract.GroupBytes; i += v.vectorBytes {
		v.move(v.load(Mem{Base: keys, Disp: i}), field(contract.StateHeld+contract.GroupBytes+i))
	}

	Label("resume")
	groups := GP64()
	MOVQ(field(contract.StateGroups), groups)
	CMPQ(readLeft, readRight)
	JEQ(LabelRef("drain"))

	Label("group")
	src, room := GP64(), clone(readLeft)
	SUBQ(writeLeft, room)
	CMPQ(room, U32(contract.GroupBytes))
	JHI(LabelRef("fromRight"))
	MOVQ(readLeft, src)
	ADDQ(U32(contract.GroupBytes), readLeft)
	prefetchGroup(src, prefetchBytes)
	JMP(LabelRef("read"))
	Label("fromRight")
	SUBQ(U32(contract.GroupBytes), readRight)
	MOVQ(readRight, src)
	prefetchGroup(src, -prefetchBytes)
	Label("read")
	var group []vector
	for i := 0; i < contract.GroupBytes; i += v.vectorBytes {
		group = append(group, v.load(Mem{Base: src, Disp: i}))
	}
	for i, x := range group {
		if a == v {
			sides.write(x, i)
			continue
		}
		low, high := XMM(), XMM()
		VMOVDQU(x.AsX(), low)
		VEXTRACTI128(U8(1), x, high)
		sides.write(low, 2*i)
		sides.write(high, 2*i+1)
	}
	SUBQ(U32(contract.GroupBytes), gap)
	CMPQ(readLeft, readRight)
	JEQ(LabelRef("drain"))
	DECQ(groups)
	JNZ(LabelRef("group"))

	Comment("Pause.")
	for _, c := range cursors {
		SUBQ(keys, c.register)
		MOVQ(c.register, field(c.offset))
	}
	MOVQ(gap, field(contract.StateGap))
	MOVQ(I32(-1), gap)
	Store(gap, Return("left"))
	end()

	Label("drain")
	part := sides.writePart(a.load(field(contract.StateHeld)))
	held := address(Mem{Base: state, Index: part, Scale: 1, Disp: contract.StateHeld})

	Label("held")
	sides.write(a.load(Mem{Base: held}), 0)
	ADDQ(U8(a.vectorBytes), held)
	SUBQ(U8(a.vectorBytes), gap)
	JNZ(LabelRef("held"))

	MOVQ(gap, field(contract.StateGap))
	SUBQ(keys, writeLeft)
	SHRQ(U8(log2(v.wordBytes)), writeLeft)
	Store(writeLeft, Return("left"))
	end()
}

func prefetchGroup(p scalar, distance int) {
	for i := 0; i < contract.GroupBytes; i += cacheLine {
		PREFETCHT0(Mem{Base: p, Disp: distance + i})
	}
}
