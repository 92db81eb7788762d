package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The radix passes move one word at a time: vector scatters are slower on
// every CPU so far. They are in assembly to be unrolled, free of bounds
// checks, and able to use MULX.

const (
	digitParams = "lo, span W, scale uint64"
	unroll      = 4
)

func (v variant) moveWord(src, dst Op) {
	narrow := func(o Op) Op {
		if r, ok := o.(scalar); ok {
			return r.As32()
		}
		return o
	}
	if v.wordBytes == 4 {
		MOVL(narrow(src), narrow(dst))
	} else {
		MOVQ(src, dst)
	}
}

// eachDigit runs body on each word of src and its leaf.Digit. Whatever body
// returns is emitted out of line, after the routine's end.
func (v variant) eachDigit(finish func(), body func(word, digit scalar, label string) (cold func())) {
	lo, span := param("lo"), param("span")
	Load(Param("scale"), reg.RDX)
	src := base("src")
	stop := address(v.at(src, length("src")))

	var colds []func()
	one := func(label string, i int) {
		word, digit := GP64(), GP64()
		v.moveWord(Mem{Base: src, Disp: i * v.wordBytes}, word)
		MOVQ(word, digit)
		SUBQ(lo, digit)
		CMPQ(digit, span)
		JHI(LabelRef(label + "Outside"))
		Label(label + "Inside")
		MULXQ(digit, digit, digit)
		colds = append(colds, body(word, digit, label), func() {
			Label(label + "Outside")
			XORL(digit.As32(), digit.As32())
			CMPQ(word, lo)
			CMOVQHI(span, digit)
			JMP(LabelRef(label + "Inside"))
		})
	}
	loop := func(name string, words int) {
		limit := address(Mem{Base: stop, Disp: -(words - 1) * v.wordBytes})
		JMP(LabelRef(name + "Test"))
		Label(name)
		for i := range words {
			one(fmt.Sprint(name, i), i)
		}
		ADDQ(U8(words*v.wordBytes), src)
		Label(name + "Test")
		CMPQ(src, limit)
		JLT(LabelRef(name))
	}
	loop("unrolled", unroll)
	loop("single", 1)
	finish()
	for _, cold := range colds {
		cold()
	}
}

// place stores word at the cursor, and advances and returns the cursor.
func (v variant) place(word, dst scalar, cursor Mem) scalar {
	i := GP64()
	MOVL(cursor, i.As32())
	v.moveWord(word, v.at(dst, i))
	INCL(i.As32())
	MOVL(i.As32(), cursor)
	return i
}

func (v variant) scatter(symbol string) {
	v.begin(symbol, "func(dst, src []W, cursors []uint32, "+digitParams+")")
	dst, cursors := base("dst"), base("cursors")
	v.eachDigit(RET, func(word, digit scalar, _ string) func() {
		v.place(word, dst, Mem{Base: cursors, Index: digit, Scale: 4})
		return func() {}
	})
}

func (v variant) classify(symbol string) {
	v.begin(symbol, "func(dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int, "+
		digitParams+") (blocks int)")
	buffers, cursors, dst := base("buffers"), base("cursors"), base("dst")
	nextLabel := AllocLocal(8)
	MOVQ(base("labels"), nextLabel)

	finish := func() {
		blocks := GP64()
		MOVQ(nextLabel, blocks)
		SUBQ(base("labels"), blocks)
		SHRQ(U8(1), blocks)
		Store(blocks, Return("blocks"))
		end()
	}
	v.eachDigit(finish, func(word, digit scalar, label string) func() {
		cursor := Mem{Base: cursors, Index: digit, Scale: 8}
		i := v.place(word, buffers, cursor)
		CMPL(i.As32(), cursor.Offset(4))
		JEQ(LabelRef(label + "Flush"))
		Label(label + "Placed")
		return func() {
			Label(label + "Flush")
			labels := GP64()
			MOVQ(nextLabel, labels)
			MOVW(digit.As16(), Mem{Base: labels})
			ADDQ(U8(2), nextLabel)
			SUBQ(param("block"), i)
			MOVL(i.As32(), cursor)
			Label(label + "Copy")
			for j := 0; j < groupBytes; j += v.vectorBytes {
				v.move(v.load(v.at(buffers, i).Offset(j)), Mem{Base: dst, Disp: j})
			}
			ADDQ(U32(groupBytes), dst)
			ADDL(U8(groupBytes/v.wordBytes), i.As32())
			CMPL(i.As32(), cursor.Offset(4))
			JNE(LabelRef(label + "Copy"))
			JMP(LabelRef(label + "Placed"))
		}
	})
}
