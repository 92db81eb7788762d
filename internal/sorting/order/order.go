// Package order defines the one order that every sort in the module produces,
// by mapping each key to an unsigned word that compares as the key should.
package order

import (
	"cmp"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Key is a number that can be sorted.
type Key interface {
	constraints.Integer | constraints.Float
}

// Word holds the bits of a key of the same width.
type Word interface {
	uint8 | uint16 | uint32 | uint64
}

// A Code is a one-to-one map from the bits of keys to words in sorted order.
// The zero Code is the identity, which is the code of unsigned keys.
//
// For floats the order is: NaNs with the sign bit clear, by increasing bits;
// NaNs with it set, by decreasing bits; -Inf up to -0; +0 up to +Inf.
type Code[W Word] struct {
	Negative W // bits flipped in a key whose sign bit is set
	Flip     W // bits flipped in every key
	Offset   W // added last; it wraps the NaNs above +Inf round to the front
}

// IsFloat reports whether K is a floating-point type.
func IsFloat[K Key]() bool { return K(1)/2 != 0 }

// IsSigned reports whether K has negative values.
func IsSigned[K Key]() bool { return K(0)-1 < 0 }

// A Kind says how the bits of a key are read.
type Kind uint8

// The kinds, and their number.
const (
	Unsigned Kind = iota
	Signed
	Float
	Kinds
)

// KindOf returns the kind of K, which means nothing for a string.
func KindOf[K cmp.Ordered]() Kind {
	var zero K
	switch ones := raw.AllOnes[K](); {
	case ones < zero:
		return Signed
	case ones >= zero:
		return Unsigned
	default:
		return Float // they make a NaN
	}
}

// CodeOf returns the ascending code of the keys of a kind that are as wide as W.
func CodeOf[W Word](kind Kind) Code[W] {
	switch kind {
	case Float:
		return Code[W]{Negative: signBit[W]() - 1, Flip: signBit[W](), Offset: mantissa[W]()}
	case Signed:
		return Code[W]{Flip: signBit[W]()}
	default:
		return Code[W]{}
	}
}

// For returns the ascending code of K, which must be as wide as W.
func For[K Key, W Word]() Code[W] { return CodeOf[W](KindOf[K]()) }

func signBit[W Word]() W { return ^(^W(0) >> 1) }

// mantissa returns the mask of a float's fraction, which is also the number
// of NaNs of each sign.
func mantissa[W Word]() W {
	fractionBits := 52
	if raw.Size[W]() == 4 {
		fractionBits = 23
	}
	return 1<<fractionBits - 1
}

// negative returns all ones if the sign bit of w is set, else zero.
func negative[W Word](w W) W { return -(w / signBit[W]()) }

// IsIdentity reports whether keys are their own words.
func (c Code[W]) IsIdentity() bool { return c.Flip|c.Offset == 0 }

// OnlyFlips reports whether a word is its key with the bits of Flip changed, as an integer's is.
func (c Code[W]) OnlyFlips() bool { return c.Negative|c.Offset == 0 }

// IsFloat reports whether c is the code of a floating-point type.
func (c Code[W]) IsFloat() bool { return c.Negative != 0 }

// Reversed returns the code of the opposite order.
func (c Code[W]) Reversed() Code[W] {
	return Code[W]{Negative: c.Negative, Flip: ^c.Flip, Offset: -c.Offset}
}

// Plus returns the code whose words are greater by an offset. They wrap round.
func (c Code[W]) Plus(offset W) Code[W] {
	c.Offset += offset
	return c
}

// Encode returns the word of the key with the given bits.
func (c Code[W]) Encode(bits W) W { return (bits ^ negative(bits)&c.Negative ^ c.Flip) + c.Offset }

// Decode is the inverse of Encode.
func (c Code[W]) Decode(word W) W {
	bits := (word - c.Offset) ^ c.Flip
	return bits ^ negative(bits)&c.Negative
}

// Ties is a Code for stable sorts, under which keys that cmp.Compare calls
// equal share a word: the two zeros, and all the NaNs.
type Ties[W Word] struct {
	Code[W]
	Min, Max W // words are clamped to these, which merges the NaNs
	Zero     W // the lesser zero, whose word gains one
}

// Ties returns the stable form of c.
func (c Code[W]) Ties() Ties[W] {
	if !c.IsFloat() {
		return Ties[W]{Code: c}
	}
	inf := c.Negative &^ mantissa[W]()
	negInf, posInf := c.Encode(inf|signBit[W]()), c.Encode(inf)
	t := Ties[W]{Code: c, Zero: min(c.Encode(0), c.Encode(signBit[W]()))}
	if negInf < posInf {
		t.Min, t.Max = negInf-1, posInf
	} else {
		t.Min, t.Max = posInf, negInf+1
	}
	return t
}

// Tie turns a word of the Code into one that keys share if they tie.
func (t *Ties[W]) Tie(word W) W {
	switch {
	case !t.IsFloat():
		return word
	case word == t.Zero:
		return word + 1
	default:
		return min(max(word, t.Min), t.Max)
	}
}
