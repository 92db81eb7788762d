package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The radix passes move one word at a time, since vector scatters are slower.
// They are in assembly to be free of bounds checks, and to work in batches.
//
// A batch advances all its cursors before it stores any word. A word's address
// depends on its cursor, so in a plain loop each cursor is loaded while an
// earlier store's address is unknown, which costs about a fifth more.

const (
	digitParams = "lo, span W, scale uint64"
	batchWords  = 6
)

// A radixPass appends each word of src to its bucket in buffers.
type radixPass struct {
	v                     variant
	src, buffers, cursors scalar
	cursorBytes           uint8
	// If full is not nil, a word that fills its bucket ends the batch, and the
	// pass jumps to the label "flush" with the bucket in full.
	full scalar
	cold []func()
}

func (p *radixPass) wordAt(i int) scalar {
	word := GP64()
	byWidth(p.v, MOVL, MOVQ)(Mem{Base: p.src, Disp: i * p.v.wordBytes}, byWidth(p.v, word.As32(), word.As64()))
	return word
}

// digit returns the leaf.Digit of the i-th word.
func (p *radixPass) digit(i int, lo, span scalar, label string) scalar {
	digit := p.wordAt(i)
	SUBQ(lo, digit)
	CMPQ(digit, span)
	JHI(LabelRef(label + "Outside"))
	Label(label + "Inside")
	MULXQ(digit, digit, digit)
	p.cold = append(p.cold, func() {
		Label(label + "Outside")
		ADDQ(lo, digit) // carries if the word was below lo
		MOVL(U32(0), digit.As32())
		CMOVQCC(span, digit)
		JMP(LabelRef(label + "Inside"))
	})
	return digit
}

// store puts words just before the given cursors, and moves src past them.
func (p *radixPass) store(cursors []scalar) {
	for i, cursor := range cursors {
		// The hardware's own prefetch for stores gives up when memory is busy, and
		// each miss is then waited for in turn. A line takes enough words that
		// only some of them need ask for the next.
		if i%byWidth(p.v, 3, 2) == 0 {
			PREFETCHT0(p.v.at(p.buffers, cursor).Offset(cacheLine))
		}
		word := p.wordAt(i)
		byWidth(p.v, MOVL, MOVQ)(byWidth(p.v, word.As32(), word.As64()), p.v.at(p.buffers, cursor).Offset(-p.v.wordBytes))
	}
	ADDQ(U8(len(cursors)*p.v.wordBytes), p.src)
}

func (p *radixPass) batch(name string, words int, lo, span scalar) {
	var cursors []scalar
	for i := range words {
		label := fmt.Sprint(name, i)
		digit, cursor := p.digit(i, lo, span, label), GP64()
		slot := Mem{Base: p.cursors, Index: digit, Scale: p.cursorBytes}
		MOVL(slot, cursor.As32())
		INCL(cursor.As32())
		MOVL(cursor.As32(), slot)
		cursors = append(cursors, cursor)
		if p.full == nil {
			continue
		}
		CMPL(cursor.As32(), slot.Offset(4))
		JEQ(LabelRef(label + "Full"))
		p.cold = append(p.cold, func() {
			Label(label + "Full")
			p.store(cursors[:i+1])
			MOVQ(digit, p.full)
			JMP(LabelRef("flush"))
		})
	}
	p.store(cursors)
}

// run emits the pass. It starts again from the label "next".
func (p *radixPass) run(finish func()) {
	lo, span := param("lo"), param("span")
	Load(Param("scale"), reg.RDX)
	lastBatch := AllocLocal(8)
	MOVQ(address(p.v.at(p.src, length("src")).Offset(-batchWords*p.v.wordBytes)), lastBatch)
	JMP(LabelRef("next"))

	Label("batch")
	PREFETCHT0(Mem{Base: p.src, Disp: prefetchBytes})
	p.batch("batch", batchWords, lo, span)
	Label("next")
	CMPQ(p.src, lastBatch)
	JLE(LabelRef("batch"))
	CMPQ(address(Mem{Base: p.src, Disp: -batchWords * p.v.wordBytes}), lastBatch)
	JEQ(LabelRef("done"))
	p.batch("single", 1, lo, span)
	JMP(LabelRef("next"))

	Label("done")
	finish()
	for _, cold := range p.cold {
		cold()
	}
}

func (v variant) scatter(symbol string) {
	v.begin(symbol, "func(dst, src []W, cursors []uint32, "+digitParams+")")
	p := radixPass{v: v, src: base("src"), buffers: base("dst"), cursors: base("cursors"), cursorBytes: 4}
	p.run(RET)
}

func (v variant) classify(symbol string) {
	v.begin(symbol, "func(dst []W, labels []uint16, src, buffers []W, cursors [][2]uint32, block int, "+
		digitParams+") (blocks int)")
	blocks := AllocLocal(8)
	MOVQ(U32(0), blocks)
	p := radixPass{
		v: v, src: base("src"), buffers: base("buffers"), cursors: base("cursors"), cursorBytes: 8,
		full: GP64(),
	}
	p.run(func() {
		n := GP64()
		MOVQ(blocks, n)
		Store(n, Return("blocks"))
		end()
	})

	Label("flush")
	block, slot := param("block"), GP64()
	MOVQ(blocks, slot)
	INCQ(blocks)
	MOVW(p.full.As16(), Mem{Base: base("labels"), Index: slot, Scale: 2})
	IMULQ(block, slot)
	dst, start := address(v.at(base("dst"), slot)), GP64()
	cursor := Mem{Base: p.cursors, Index: p.full, Scale: 8}
	SUBL(block.As32(), cursor)
	MOVL(cursor, start.As32())
	buffer := address(v.at(p.buffers, start))
	Label("copy")
	for i := 0; i < groupBytes; i += v.vectorBytes {
		v.move(v.load(Mem{Base: buffer, Disp: i}), Mem{Base: dst, Disp: i})
	}
	ADDQ(U32(groupBytes), buffer)
	ADDQ(U32(groupBytes), dst)
	SUBQ(U8(groupBytes/v.wordBytes), block)
	JNZ(LabelRef("copy"))
	JMP(LabelRef("next"))
}

func (v variant) scatterBy(symbol string) {
	v.begin(symbol, "func(dst, src []W, digits []uint16, cursors []int)")
	p := radixPass{v: v, src: base("src"), buffers: base("dst")}
	digits, cursors, left := base("digits"), base("cursors"), length("digits")
	loop := func(name string, words int) {
		JMP(LabelRef(name + "Test"))
		Label(name)
		PREFETCHT0(Mem{Base: p.src, Disp: prefetchBytes})
		var places []scalar
		for i := range words {
			digit, place := GP64(), GP64()
			MOVWQZX(Mem{Base: digits, Disp: 2 * i}, digit)
			MOVQ(Mem{Base: cursors, Index: digit, Scale: 8}, place)
			INCQ(place)
			MOVQ(place, Mem{Base: cursors, Index: digit, Scale: 8})
			places = append(places, place)
		}
		p.store(places)
		ADDQ(U8(2*words), digits)
		SUBQ(U8(words), left)
		Label(name + "Test")
		CMPQ(left, U8(words))
		JGE(LabelRef(name))
	}
	loop("batch", batchWords)
	loop("single", 1)
	RET()
}

func (v variant) copyBlock(symbol string) {
	v.begin(symbol, "func(dst, src, next []W)")
	dst, src, next, n, i := base("dst"), base("src"), base("next"), length("src"), zero()
	Label("group")
	for offset := 0; offset < groupBytes; offset += v.vectorBytes {
		if offset%cacheLine == 0 {
			PREFETCHT0(v.at(next, i).Offset(offset))
		}
		v.move(v.load(v.at(src, i).Offset(offset)), v.at(dst, i).Offset(offset))
	}
	ADDQ(U8(groupBytes/v.wordBytes), i)
	CMPQ(i, n)
	JLT(LabelRef("group"))
	end()
}

func (v variant) digits(symbol string) {
	v.begin(symbol, "func(digits []uint16, counts []int, src []W, "+digitParams+")")
	p := radixPass{v: v, src: base("src")}
	digits, counts, n := base("digits"), base("counts"), length("src")
	lo, span, i := param("lo"), param("span"), zero()
	Load(Param("scale"), reg.RDX)
	Label("word")
	PREFETCHT0(Mem{Base: p.src, Disp: prefetchBytes})
	digit := p.digit(0, lo, span, "word")
	MOVW(digit.As16(), Mem{Base: digits, Index: i, Scale: 2})
	INCQ(Mem{Base: counts, Index: digit, Scale: 8})
	ADDQ(U8(v.wordBytes), p.src)
	INCQ(i)
	CMPQ(i, n)
	JLT(LabelRef("word"))
	RET()
	p.cold[0]()
}
