package main

import (
	"bytes"
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/lanesort/lanesort/asm/_gen/contract"
)

// The routines here compare each key with every other, and count how many come before it. They
// are written for AVX2, whose comparisons give minus one in each lane that they hold for.

// A ranker has arrays on the stack, each of contract.MaxRanked elements.
type ranker struct {
	variant
	n                           scalar
	keys, words, ranks, payload Mem
}

func (v variant) ranker() ranker {
	const arrays, arrayBytes = 4, 8 * contract.MaxRanked
	room := v.locals(arrays * arrayBytes / v.vectorBytes)
	array := func(i int) Mem { return room.Offset(i * arrayBytes) }
	return ranker{v, length("keys"), array(0), array(1), array(2), array(3)}
}

func (r ranker) element(array Mem, i scalar) Mem { return array.Idx(i, uint8(r.wordBytes)) }

func (v variant) rank() {
	r, ranks := v.ranker(), param("ranks")
	r.encode()
	r.countRanks()
	r.eachPlace(func(i, place scalar) { MOVB(place.As8(), Mem{Base: ranks, Index: i, Scale: 1}) })
	end()
}

// sortByRank returns the routine for payloads of a size.
func sortByRank(payloadBytes int) func(variant) {
	return func(v variant) {
		r, keys, payload := v.ranker(), base("keys"), base("payload")
		carried := r
		carried.variant = v.inLanesOf(payloadBytes)
		r.encode()
		carried.eachVectorOf("payload", payload, func(x, _ vector, i scalar) { v.move(x, carried.element(r.payload, i)) })
		r.countRanks()
		r.eachPlace(func(i, place scalar) {
			v.copyWord(r.element(r.keys, i), v.at(keys, place))
			carried.copyWord(carried.element(r.payload, i), carried.at(payload, place))
		})
		end()
	}
}

// eachVectorOf loads n words. It reads nothing beyond them, and tells body which lanes they fill.
func (r ranker) eachVectorOf(name string, words scalar, body func(x, isPresent vector, i scalar)) {
	// The table has all ones up to its middle, and is read as far before that as there are words left.
	const half = contract.MaxRanked * 8
	table := address(r.bytes("Present", half+r.vectorBytes, func(i int) int { return min(i/half-1, 0) }))
	left, i := clone(r.n), zero()
	NEGQ(left)
	masks := address(r.at(table, left).Offset(half))
	Label(name)
	isPresent, x := r.load(r.at(masks, i)), r.vector()
	byWidth(r.variant, VPMASKMOVD, VPMASKMOVQ)(r.at(words, i), isPresent, x)
	body(x, isPresent, i)
	ADDQ(U8(r.lanes()), i)
	CMPQ(i, r.n)
	JLT(LabelRef(name))
}

// encode copies the keys, and writes their comparable words, padded to a whole vector.
func (r ranker) encode() {
	flip, isFloat := r.comparable(r.splat("flip")), param("negative")
	greatest := r.load(r.constant(1<<(8*r.wordBytes-1) - 1))
	r.eachVectorOf("keys", base("keys"), func(key, isPresent vector, i scalar) {
		r.move(key, r.element(r.keys, i))
		word := r.xor(key, flip)
		TESTQ(isFloat, isFloat)
		JZ(LabelRef("encoded"))
		r.move(r.comparable(r.ties().tie(r.code().encode(key))), word)
		Label("encoded")
		VPBLENDVB(isPresent, word, greatest, word)
		r.move(word, r.element(r.words, i))
	})
}

// countRanks takes the words in groups of a few vectors.
func (r ranker) countRanks() {
	const mostVectors = 4 // and their counts fit the registers
	first := zero()
	Label("group")
	for vectors := 1; vectors < mostVectors; vectors++ {
		larger := fmt.Sprint("moreThan", vectors)
		CMPQ(address(Mem{Base: first, Disp: vectors * r.lanes()}), r.n)
		JLT(LabelRef(larger))
		r.countGroup(first, vectors)
		JMP(LabelRef("counted"))
		Label(larger)
	}
	r.countGroup(first, mostVectors)
	ADDQ(U8(mostVectors*r.lanes()), first)
	CMPQ(first, r.n)
	JLT(LabelRef("group"))
	Label("counted")
}

// countGroup compares some vectors with every word. A rank starts as the number of words in earlier
// vectors. It loses one for each of those that is greater, and gains one for each other word that
// is less, or that is equal and in an earlier lane.
func (r ranker) countGroup(first scalar, vectors int) {
	const turnWords = 2 // hide the cost of a loop, and pad little
	counting, laterLanes := address(r.table("VectorStarts", r.vectorStarts())), address(r.table("LaterLanes", r.laterLanes()))
	var xs, ranks []vector
	for j := range vectors {
		xs = append(xs, r.load(r.element(r.words, first).Offset(j*r.vectorBytes)))
		ranks = append(ranks, r.load(r.at(counting, first).Offset(j*r.vectorBytes)))
	}
	i := zero()
	// compareUpTo goes on through words that lie in one of the vectors, before them all or after.
	compareUpTo := func(end scalar, own int) {
		name := fmt.Sprint("words", vectors, "In", own+1)
		masks := clone(laterLanes)
		CMPQ(i, end)
		JGE(LabelRef(name + "Done"))
		Label(name)
		for k := range turnWords {
			word := r.broadcast(r.element(r.words, i).Offset(k * r.wordBytes))
			for j, x := range xs {
				switch {
				case j > own:
					r.addition()(r.less(x, word), ranks[j], ranks[j])
				case j < own:
					r.subtraction()(r.less(word, x), ranks[j], ranks[j])
				default:
					isEarlierTie := r.and(r.equal(x, word).(vector), Mem{Base: masks, Disp: k * r.vectorBytes})
					r.subtraction()(r.or(isEarlierTie, r.less(word, x)), ranks[j], ranks[j])
				}
			}
		}
		if 0 <= own && own < vectors {
			ADDQ(U8(turnWords*r.vectorBytes), masks)
		}
		ADDQ(U8(turnWords), i)
		CMPQ(i, end)
		JLT(LabelRef(name))
		Label(name + "Done")
	}

	compareUpTo(first, -1)
	for own := range vectors {
		end := address(Mem{Base: i, Disp: r.lanes()})
		if own == vectors-1 {
			CMPQ(end, r.n)
			CMOVQGT(r.n, end)
		}
		compareUpTo(end, own)
	}
	compareUpTo(r.n, vectors)
	for j, rank := range ranks {
		r.move(rank, r.element(r.ranks, first).Offset(j*r.vectorBytes))
	}
}

// vectorStarts returns, for each word, the index at which its vector starts.
func (r ranker) vectorStarts() []byte {
	table := make([]byte, contract.MaxRanked*r.wordBytes)
	for i := range contract.MaxRanked {
		table[i*r.wordBytes] = byte(i - i%r.lanes())
	}
	return table
}

// laterLanes returns a vector for each lane, with all ones in the lanes after it.
func (r ranker) laterLanes() (table []byte) {
	for lane := range r.lanes() {
		earlierBytes := (lane + 1) * r.wordBytes
		table = slices.Concat(table, make([]byte, earlierBytes), bytes.Repeat([]byte{0xff}, r.vectorBytes-earlierBytes))
	}
	return table
}

// eachPlace calls body with the index of each key in turn, and its rank.
func (r ranker) eachPlace(body func(i, place scalar)) {
	i, place := zero(), GP64()
	Label("place")
	MOVL(r.element(r.ranks, i), place.As32())
	body(i, place)
	INCQ(i)
	CMPQ(i, r.n)
	JLT(LabelRef("place"))
}
