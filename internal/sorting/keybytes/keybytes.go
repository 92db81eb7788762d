// Package keybytes encodes values as bytes that compare as the values do, for keys that
// leave memory or their rank.
//
// No value's bytes are the start of another's of the same type. So the values of several
// columns may follow each other in one key, and [Invert] makes any of them descend.
package keybytes

import (
	"encoding/binary"
	"math/bits"
)

// A null is one of these bytes. No value starts with either, in either direction.
const (
	NullFirst = 0x00
	NullLast  = 0xff
)

// AppendWord appends how many bytes of a word are significant, and then those.
func AppendWord(key []byte, word uint64) []byte {
	length := (bits.Len64(word) + 7) / 8
	key = append(key, NullFirst+1+byte(length))
	return binary.BigEndian.AppendUint64(key, word<<(64-8*length))[:len(key)+length]
}

// A text lies between textTag and textEnd. A byte of it that is textEnd or escape is
// written as escape and then its successor.
const (
	textTag = 0x80
	textEnd = 0
	escape  = 1
)

// AppendText appends a text, which compares by its bytes.
func AppendText[T ~string | ~[]byte](key []byte, text T) []byte {
	key = append(key, textTag)
	for i := range len(text) {
		b := text[i]
		if b <= escape {
			key, b = append(key, escape), b+1
		}
		key = append(key, b)
	}
	return append(key, textEnd)
}

// Invert reverses the order of a value among the others of its type.
func Invert(value []byte) {
	for i := range value {
		value[i] = ^value[i]
	}
}
