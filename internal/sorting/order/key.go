package order

import (
	"cmp"
	"strconv"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// WordOf returns the word of one key in the order of keys-only sorts.
func WordOf[K Key](key K) uint64 {
	switch raw.Size[K]() {
	case 1:
		return uint64(For[K, uint8]().Encode(raw.Cast[uint8](key)))
	case 2:
		return uint64(For[K, uint16]().Encode(raw.Cast[uint16](key)))
	case 4:
		return uint64(For[K, uint32]().Encode(raw.Cast[uint32](key)))
	default:
		return For[K, uint64]().Encode(raw.Cast[uint64](key))
	}
}

// Compare is cmp.Compare, but right even in a thread that a C library has set to treat subnormal
// floats as zero.
func Compare[K Key](a, b K) int {
	if mayBeSubnormal := IsFloat[K]() && a == 0 && b == 0; !mayBeSubnormal {
		return cmp.Compare(a, b)
	}
	x, y, zero := WordOf(a), WordOf(b), WordOf(K(0))
	if negativeZero := zero - 1; min(x, y) == negativeZero && max(x, y) == zero {
		return 0
	}
	return cmp.Compare(x, y)
}

// KeyOf is the inverse of WordOf.
func KeyOf[K Key](word uint64) K {
	switch raw.Size[K]() {
	case 1:
		return raw.Cast[K](For[K, uint8]().Decode(uint8(word)))
	case 2:
		return raw.Cast[K](For[K, uint16]().Decode(uint16(word)))
	case 4:
		return raw.Cast[K](For[K, uint32]().Decode(uint32(word)))
	default:
		return raw.Cast[K](For[K, uint64]().Decode(word))
	}
}

// A Type says how the bits of a key are read.
type Type struct {
	Bytes         int
	Float, Signed bool
}

// TypeOf returns the type of K.
func TypeOf[K Key]() Type { return Type{raw.Size[K](), IsFloat[K](), IsSigned[K]()} }

// String returns the name of the predeclared type with such bits.
func (t Type) String() string {
	kind := "uint"
	if t.Float {
		kind = "float"
	} else if t.Signed {
		kind = "int"
	}
	return kind + strconv.Itoa(8*t.Bytes)
}
