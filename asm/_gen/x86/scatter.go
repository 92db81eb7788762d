package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// The scatters move one word at a time, since vector scatters are slower. They are
// in assembly to be free of bounds checks, and to work in batches.
//
// A batch advances all its cursors before it stores any word. A word's address
// depends on its cursor, so in a plain loop each cursor is loaded while an earlier
// store's address is unknown, which costs about a fifth more.

// batchWords is as many as the general registers allow.
const batchWords = 8

// A scatterLoop moves each word of src to the place that its digit's cursor gives.
type scatterLoop struct {
	variant
	src, digits, cursors scalar
	// advance moves a digit's cursor, and returns the i-th place of a batch.
	advance func(digit scalar, earlier []scalar, label string) (place scalar)
	check   func(places []scalar, label string) // if set, runs before any is stored
	store   func(i int, place scalar)
	ahead   func() // prefetches, once a batch
	cold    []func()
}

func (v variant) scatterLoop() *scatterLoop {
	l := &scatterLoop{variant: v, src: base("src"), digits: base("digits"), cursors: base("cursors")}
	l.ahead = l.prefetchNextChunk
	return l
}

// prefetchNextChunk asks for the words whose digits are found next. Finding them is
// too quick to hide a miss, and a scatter is slow enough.
func (l *scatterLoop) prefetchNextChunk() { PREFETCHT1(l.word(contract.ChunkWords)) }

// copyWord copies one word through a general register.
func (v variant) copyWord(from, to Mem) {
	word := GP64()
	move, register := byWidth(v, MOVL, MOVQ), byWidth(v, word.As32(), word.As64())
	move(from, register)
	move(register, to)
}

func (l *scatterLoop) word(i int) Mem { return Mem{Base: l.src, Disp: i * l.wordBytes} }

// prefetchNextLine asks for the line after a place. The hardware's own prefetch for
// stores gives up when memory is busy, and each miss is then waited for in turn. A
// line takes enough elements that only some of them need ask.
func prefetchNextLine(i, elementBytes int, place Mem) {
	const asksPerLine = 4
	if every := cacheLine / elementBytes / asksPerLine; i%every == 0 {
		PREFETCHT0(place.Offset(cacheLine))
	}
}

// finish stores the words of a batch, and moves past them.
func (l *scatterLoop) finish(places []scalar) {
	for i, place := range places {
		l.store(i, place)
	}
	ADDQ(U8(len(places)*l.wordBytes), l.src)
	ADDQ(U8(2*len(places)), l.digits)
}

func (l *scatterLoop) digit(i int) scalar {
	digit := GP64()
	MOVWLZX(Mem{Base: l.digits, Disp: 2 * i}, digit.As32())
	return digit
}

func (l *scatterLoop) batch(name string, words int) {
	var digits, places []scalar
	for i := range words {
		digits = append(digits, l.digit(i))
	}
	for i, digit := range digits {
		places = append(places, l.advance(digit, places, fmt.Sprint(name, i)))
	}
	if l.check != nil {
		l.check(places, name)
	}
	l.finish(places)
}

// run emits the loop, which starts again from the label "next".
func (l *scatterLoop) run(done func()) {
	lastBatch := AllocLocal(8)
	MOVQ(address(Mem{Base: l.digits, Index: length("digits"), Scale: 2, Disp: -2 * batchWords}), lastBatch)
	JMP(LabelRef("next"))

	Label("batch")
	l.ahead()
	l.batch("batch", batchWords)
	Label("next")
	CMPQ(l.digits, lastBatch)
	JLE(LabelRef("batch"))
	CMPQ(address(Mem{Base: l.digits, Disp: -2 * batchWords}), lastBatch)
	JEQ(LabelRef("done"))
	l.batch("single", 1)
	JMP(LabelRef("next"))

	Label("done")
	done()
	for _, cold := range l.cold {
		cold()
	}
}

// increment is the advance of a cursor that is an int. The place is one too far.
func (l *scatterLoop) increment(digit scalar, _ []scalar, _ string) scalar {
	place, cursor := GP64(), Mem{Base: l.cursors, Index: digit, Scale: 8}
	MOVQ(cursor, place)
	INCQ(place)
	MOVQ(place, cursor)
	return place
}

func (v variant) scatter() {
	l, dst := v.scatterLoop(), base("dst")
	l.advance = l.increment
	l.store = func(i int, place scalar) {
		prefetchNextLine(i, v.wordBytes, v.at(dst, place))
		v.copyWord(l.word(i), v.at(dst, place).Offset(-v.wordBytes))
	}
	l.run(RET)
}

func (v variant) scatterPairs() {
	l, dst, toPayload := v.scatterLoop(), base("dst"), base("payload")
	SUBQ(l.src, toPayload)
	payload := Mem{Base: l.src, Index: toPayload, Scale: 1}
	l.advance = l.increment
	l.ahead = func() {
		l.prefetchNextChunk()
		PREFETCHT0(payload.Offset(prefetchBytes))
	}
	l.store = func(i int, place scalar) {
		pair := XMM()
		ADDQ(place, place)
		prefetchNextLine(i, 2*v.wordBytes, v.at(dst, place))
		byWidth(v, VMOVD, VMOVQ)(l.word(i), pair)
		byWidth(v, VPINSRD, VPINSRQ)(U8(1), payload.Offset(i*v.wordBytes), pair, pair)
		byWidth(v, VMOVQ, VMOVDQU)(pair, v.at(dst, place).Offset(-2*v.wordBytes))
	}
	l.run(RET)
}

func (v variant) scatterColumns() {
	spilled := AllocLocal(8)
	MOVQ(U32(0), spilled)
	l, cells, stride, toNext := v.scatterLoop(), base("cells"), param("stride"), base("next")
	SUBQ(l.src, toNext)
	l.ahead = func() {
		l.prefetchNextChunk()
		PREFETCHT1(Mem{Base: l.src, Index: toNext, Scale: 1})
	}
	cursorOf := func(digit scalar) Mem { return Mem{Base: l.cursors, Index: digit, Scale: 4} }
	l.advance = func(digit scalar, _ []scalar, _ string) scalar {
		place := GP64()
		MOVL(cursorOf(digit), place.As32())
		SUBL(stride.As32(), place.As32())
		MOVL(place.As32(), cursorOf(digit))
		if v.implementation == prefetching {
			// Stores leave in order, so each one that misses would wait for the last.
			PREFETCHT0(v.at(cells, place))
		}
		return place
	}
	// One branch a batch finds the places that are negative, because their column was full.
	l.check = func(places []scalar, label string) {
		signs := clone(places[0])
		for _, place := range places[1:] {
			ORL(place.As32(), signs.As32())
		}
		if len(places) == 1 {
			TESTL(signs.As32(), signs.As32())
		}
		JS(LabelRef(label + "Full"))
		Label(label + "Placed")
		l.cold = append(l.cold, func() {
			Label(label + "Full")
			for i, place := range places {
				fits := fmt.Sprint(label, "Fits", i)
				TESTL(place.As32(), place.As32())
				JNS(LabelRef(fits))
				// The word goes to the spill now, and with its batch to the spare cell.
				ADDL(stride.As32(), cursorOf(l.digit(i)))
				MOVQ(spilled, place)
				INCQ(spilled)
				SHLQ(U8(log2(v.wordBytes)), place)
				ADDQ(argument(Param("spill").Base()), place)
				v.copyWord(l.word(i), Mem{Base: place})
				IMUL3Q(U8(contract.MaxHeight), stride, place)
				Label(fits)
			}
			JMP(LabelRef(label + "Placed"))
		})
	}
	l.store = func(i int, place scalar) { v.copyWord(l.word(i), v.at(cells, place)) }
	l.run(func() {
		returnLocal(spilled, "spilled")
		RET()
	})
}

func (v variant) scatterBlocks() {
	blocks := AllocLocal(8)
	MOVQ(U32(0), blocks)
	l, buffers := v.scatterLoop(), base("buffers")
	l.advance = func(digit scalar, earlier []scalar, label string) scalar {
		place, cursor := GP64(), Mem{Base: l.cursors, Index: digit, Scale: 8}
		MOVL(cursor, place.As32())
		INCL(place.As32())
		MOVL(place.As32(), cursor)
		CMPL(place.As32(), cursor.Offset(4))
		JEQ(LabelRef(label + "Full"))
		l.cold = append(l.cold, func() {
			// A word that fills its buffer ends the batch.
			Label(label + "Full")
			l.finish(append(earlier[:len(earlier):len(earlier)], place))
			JMP(LabelRef("flush"))
		})
		return place
	}
	l.store = func(i int, place scalar) {
		prefetchNextLine(i, v.wordBytes, v.at(buffers, place))
		v.copyWord(l.word(i), v.at(buffers, place).Offset(-v.wordBytes))
	}
	l.run(func() {
		returnLocal(blocks, "blocks")
		end()
	})

	Label("flush")
	full, block, slot := GP64(), param("block"), GP64()
	MOVWLZX(Mem{Base: l.digits, Disp: -2}, full.As32())
	MOVQ(blocks, slot)
	INCQ(blocks)
	MOVW(full.As16(), Mem{Base: base("labels"), Index: slot, Scale: 2})
	IMULQ(block, slot)
	dst, start := address(v.at(base("dst"), slot)), GP64()
	cursor := Mem{Base: l.cursors, Index: full, Scale: 8}
	SUBL(block.As32(), cursor)
	MOVL(cursor, start.As32())
	buffer := address(v.at(buffers, start))
	Label("copy")
	for i := 0; i < contract.GroupBytes; i += v.vectorBytes {
		v.move(v.load(Mem{Base: buffer, Disp: i}), Mem{Base: dst, Disp: i})
	}
	ADDQ(U32(contract.GroupBytes), buffer)
	ADDQ(U32(contract.GroupBytes), dst)
	SUBQ(U8(contract.GroupBytes/v.wordBytes), block)
	JNZ(LabelRef("copy"))
	JMP(LabelRef("next"))
}

func (v variant) copyBlock() {
	dst, src, next, n, i := base("dst"), base("src"), base("next"), length("src"), zero()
	Label("group")
	for offset := 0; offset < contract.GroupBytes; offset += v.vectorBytes {
		if offset%cacheLine == 0 {
			PREFETCHT0(v.at(next, i).Offset(offset))
		}
		v.move(v.load(v.at(src, i).Offset(offset)), v.at(dst, i).Offset(offset))
	}
	ADDQ(U8(contract.GroupBytes/v.wordBytes), i)
	CMPQ(i, n)
	JLT(LabelRef("group"))
	end()
}
