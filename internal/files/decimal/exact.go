package decimal

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
)

// An Exact is a number of any length, as a view of its text.
type Exact struct {
	Negative, Infinite bool

	// Unless it is infinite, its size is 0.whole·fraction times 10^exponent. Those
	// digits neither start nor end with a zero, so 0 has none.
	whole, fraction []byte
	exponent        int
}

// Split reads all of text as a number. Fortran's D may stand for E, where a point or a
// sign sets it apart from a code such as 12D3. NaN is not a number.
func Split(text []byte) (n Exact, ok bool) {
	n.Negative, text = CutSign(text)
	whole, rest := cutDigits(text)
	var fraction []byte
	hasPoint := len(rest) > 0 && rest[0] == '.'
	if hasPoint {
		fraction, rest = cutDigits(rest[1:])
	}
	if len(whole)+len(fraction) == 0 {
		n.Infinite = len(text) >= 3 && text[0]|lowerCase == 'i' &&
			(bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity")))
		return n, n.Infinite
	}
	if len(rest) > 0 {
		var length int
		n.exponent, length = scanExponent(rest[1:])
		if length == 0 || 1+length < len(rest) {
			return n, false
		}
		letter := rest[0] | lowerCase
		if isFortran := letter == 'd' && (hasPoint || !isDigit(rest[1])); letter != 'e' && !isFortran {
			return n, false
		}
	}
	n.whole, n.fraction = trimLeadingZeros(whole), fraction
	if len(n.whole) == 0 {
		n.fraction = trimLeadingZeros(fraction)
	}
	n.exponent += len(n.whole) - (len(fraction) - len(n.fraction))
	n.fraction = trimTrailingZeros(n.fraction)
	if len(n.fraction) == 0 {
		n.whole = trimTrailingZeros(n.whole)
	}
	return n, true
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func trimLeadingZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

func trimTrailingZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	return digits
}

func (n *Exact) count() int { return len(n.whole) + len(n.fraction) }

// IsZero reports whether n is 0, of either sign.
func (n *Exact) IsZero() bool { return n.count() == 0 && !n.Infinite }

// SurvivesAs reports whether printing x gives every digit of n, either as the shortest
// text of x or at the precision of n.
func (n *Exact) SurvivesAs(x float64) bool {
	const alwaysKept = 15 // digits, by any float64 but the subnormal ones
	if n.count() <= alwaysKept {
		return true
	}
	var text, key, printedKey [32]byte
	return slices.ContainsFunc([]int{-1, n.count() - 1}, func(precision int) bool {
		printed, _ := Split(strconv.AppendFloat(text[:0], x, 'e', precision, 64))
		return bytes.Equal(n.AppendKey(key[:0]), printed.AppendKey(printedKey[:0]))
	})
}

// The first byte of a positive key. It holds the exponent too, if that is usual.
const (
	zeroTag     = 0x80
	tinyTag     = usualTag - maxUsual - 1
	usualTag    = 0xc0
	hugeTag     = usualTag + maxUsual + 1
	infiniteTag = hugeTag + 1

	maxUsual = 60
)

// AppendKey appends bytes that compare as the numbers do. No key is the start of
// another, and none starts with 0 or 0xff.
func (n *Exact) AppendKey(key []byte) []byte {
	start := len(key)
	switch {
	case n.Infinite:
		key = append(key, infiniteTag)
	case n.IsZero():
		return append(key, zeroTag)
	case n.exponent < -maxUsual:
		key = binary.BigEndian.AppendUint32(append(key, tinyTag), uint32(n.exponent))
	case n.exponent > maxUsual:
		key = binary.BigEndian.AppendUint32(append(key, hugeTag), uint32(n.exponent))
	default:
		key = append(key, byte(usualTag+n.exponent))
	}
	// A byte holds two digits, and in its lowest bit whether more follow.
	for i, count := 0, n.count(); i < count; i += 2 {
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

func (n *Exact) digit(i int) byte {
	if i < len(n.whole) {
		return n.whole[i] - '0'
	}
	i -= len(n.whole)
	if i < len(n.fraction) {
		return n.fraction[i] - '0'
	}
	return 0
}

// Invert reverses the order of a key among others, none of which starts another.
func Invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}
