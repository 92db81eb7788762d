package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// network sorts between rows/2 and rows vectors' worth of words.
//
// It uses no masked loads or stores, which are slow on some CPUs and near
// unmapped pages. A row that would pass the end is moved back to end with the
// input. On loading, the lanes that it repeats become padding. On storing, it
// is rotated, and the rows before it then overwrite its other lanes.
func (v variant) network(rows int) {
	v.onlyMinMax = true
	last := address(Mem{Index: length("src"), Base: zero(), Scale: uint8(v.wordBytes), Disp: -v.vectorBytes})
	offsetOf := func(i int) scalar {
		offset := GP64()
		MOVL(U32(i*v.vectorBytes), offset.As32())
		CMPQ(last, offset)
		CMOVQLT(last, offset)
		return offset
	}

	src, c, m := base("src"), v.branchingCode().comparable(), v.machine()
	if rows > m.Registers-m.Spare {
		c = c.onStack()
	}
	padding := address(v.padding())
	result := m.Sort(rows, func(i int) vector {
		if i < rows/2 {
			return c.encode(v.load(Mem{Base: src, Disp: i * v.vectorBytes}))
		}
		offset := offsetOf(i)
		x := c.encode(v.load(Mem{Base: src, Index: offset, Scale: 1}))
		return v.pad(x, v.window(padding, offset, i), v.constant(1<<(8*v.wordBytes-1)-1))
	})

	dst, rotations := base("dst"), address(v.rotations())
	for i := rows - 1; i >= rows/2; i-- {
		keys, offset := c.decode(result(i)), offsetOf(i)
		v.move(v.rotate(keys, v.window(rotations, offset, i)), Mem{Base: dst, Index: offset, Scale: 1})
	}
	for i := range rows / 2 {
		v.move(c.decode(result(i)), Mem{Base: dst, Disp: i * v.vectorBytes})
	}
	end()
}

// furthestMove is how many bytes a row is moved back at most.
func (v variant) furthestMove() int { return v.mostUnrolledRows() / 2 * v.vectorBytes }

// window returns the vector of a table for the i-th row, which has been moved to an offset. It
// lies as far before the table's last vector as the row moved.
func (v variant) window(table, offset scalar, i int) Mem {
	return Mem{Base: table, Index: offset, Scale: 1, Disp: v.furthestMove() - i*v.vectorBytes}
}

// padding returns the table whose windows have all ones in the lanes that a row repeats.
func (v variant) padding() Mem {
	return v.bytes("Padding", v.furthestMove()+v.vectorBytes, func(i int) int {
		if i < v.furthestMove() {
			return -1
		}
		return 0
	})
}

// pad puts the greatest word in the lanes of x that a window on the padding marks. Unless that
// word is all ones, the caller gives it.
func (v variant) pad(x vector, window Mem, greatest Op) vector {
	if !v.lacksMin() {
		return v.or(x, window)
	}
	padded := v.vector()
	VBLENDVPD(v.load(window), greatest, x, padded)
	return padded
}

// rotationBytes is the size of what the instruction that rotates a vector moves.
func (v variant) rotationBytes() int {
	switch {
	case v.wordBytes > 2:
		return 4
	case v.avx512():
		return 2
	default:
		return 1
	}
}

// rotations returns the table that counts through a vector again and again.
func (v variant) rotations() Mem {
	unit := v.rotationBytes()
	return v.bytes("Rotations", v.furthestMove()+v.vectorBytes, func(i int) int { return i % v.vectorBytes / unit >> (8 * (i % unit)) })
}

// rotate rotates x by a window on the table of rotations.
func (v variant) rotate(x vector, window Mem) vector {
	switch {
	case v.vectorBytes == 16:
		return v.op(bySize(v, VPSHUFB, VPERMILPS, nil), window, x)
	case v.wordBytes > 2:
		return v.op(VPERMD, x, v.load(window))
	case v.avx512():
		return v.op(VPERMW, x, v.load(window))
	}
	// AVX2 moves bytes only within 16, so each is taken from x or from its swapped halves.
	const halfBit, signBit = 4, 7
	indexes, rotated := v.load(window), v.vector()
	crosses := v.op(VPSLLW, U8(signBit-halfBit), v.xor(indexes, v.bytes("ByteNumbers", v.vectorBytes, func(i int) int { return i })))
	swapped := v.op(VPERMQ, U8(0b01_00_11_10), x)
	VPBLENDVB(crosses, v.op(VPSHUFB, indexes, swapped), v.op(VPSHUFB, indexes, x), rotated)
	return rotated
}

// merge compares the next words of a with those of b, reversed. The lesser of
// each pair are the least of them all, and form a bitonic run.
func (v variant) merge() {
	round := contract.MergeVectors * v.lanes()
	c := v.branchingCode().comparable()
	dst, a, b := base("dst"), base("a"), base("b")
	lastA, lastB := length("a"), length("b")
	SUBQ(U32(round), lastA)
	SUBQ(U32(round), lastB)
	i, j := zero(), zero()

	Label("round")
	CMPQ(i, lastA)
	JGT(LabelRef("done"))
	CMPQ(j, lastB)
	JGT(LabelRef("done"))
	fromB := zero()
	sorted := v.machine().SortBitonic(contract.MergeVectors, func(row int) vector {
		x := c.encode(v.load(v.at(a, i).Offset(row * v.vectorBytes)))
		y := c.encode(v.reverse(v.load(v.at(b, j).Offset((contract.MergeVectors - 1 - row) * v.vectorBytes))))
		ADDQ(popcount(v.bits(v.less(y, x))), fromB)
		return v.min(x, y)
	})
	for row := range contract.MergeVectors {
		v.move(c.decode(sorted(row)), Mem{Base: dst, Disp: row * v.vectorBytes})
	}
	ADDQ(U32(contract.MergeVectors*v.vectorBytes), dst)
	ADDQ(U32(round), i)
	SUBQ(fromB, i)
	ADDQ(fromB, j)
	JMP(LabelRef("round"))

	Label("done")
	Store(i, Return("fromA"))
	Store(j, Return("fromB"))
	end()
}
