package keybytes

import "encoding/binary"

// A Decimal is a number of any length, as a view of its text.
type Decimal struct {
	Negative, Infinite bool

	// Unless it is infinite, its size is 0.Whole·Fraction times 10^Exponent. Those
	// digits neither start nor end with a zero, so 0 has none.
	Whole, Fraction []byte
	Exponent        int
}

// Digits returns the number of significant digits.
func (n *Decimal) Digits() int { return len(n.Whole) + len(n.Fraction) }

// IsZero reports whether n is 0, of either sign.
func (n *Decimal) IsZero() bool { return n.Digits() == 0 && !n.Infinite }

func (n *Decimal) digit(i int) byte {
	if i < len(n.Whole) {
		return n.Whole[i] - '0'
	}
	i -= len(n.Whole)
	if i < len(n.Fraction) {
		return n.Fraction[i] - '0'
	}
	return 0
}

// The first byte of a positive number. It holds the exponent too, if that is usual.
const (
	zeroTag     = 0x80
	tinyTag     = usualTag - maxUsual - 1
	usualTag    = 0xc0
	hugeTag     = usualTag + maxUsual + 1
	infiniteTag = hugeTag + 1

	maxUsual = 60 // the most that keeps all tags between zeroTag and NullLast
)

// AppendDecimal appends a number. The two zeros tie.
func AppendDecimal(key []byte, n *Decimal) []byte {
	start := len(key)
	switch {
	case n.Infinite:
		key = append(key, infiniteTag)
	case n.IsZero():
		return append(key, zeroTag)
	case n.Exponent < -maxUsual:
		key = binary.BigEndian.AppendUint32(append(key, tinyTag), uint32(n.Exponent))
	case n.Exponent > maxUsual:
		key = binary.BigEndian.AppendUint32(append(key, hugeTag), uint32(n.Exponent))
	default:
		key = append(key, byte(usualTag+n.Exponent))
	}
	// A byte holds two digits, and in its lowest bit whether more follow.
	for i, count := 0, n.Digits(); i < count; i += 2 {
		pair := 2 * (10*n.digit(i) + n.digit(i+1))
		if i+2 < count {
			pair++
		}
		key = append(key, pair)
	}
	if n.Negative {
		Invert(key[start:])
	}
	return key
}
