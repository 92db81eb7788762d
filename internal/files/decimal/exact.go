package decimal

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// Split reads all of text as a number. Fortran's D may stand for E, where a point or a
// sign sets it apart from a code such as 12D3. NaN is not a number.
func Split(text []byte) (n keybytes.Decimal, ok bool) {
	_, ok = SplitInto(&n, text)
	return n, ok
}

// SplitInto is [Split] without a copy of the result. It also tells whether there is a point.
func SplitInto(n *keybytes.Decimal, text []byte) (hasPoint, ok bool) {
	n.Infinite, n.Exponent = false, 0
	n.Negative, text = CutSign(text)
	whole, rest := CutDigits(text)
	var fraction []byte
	hasPoint = len(rest) > 0 && rest[0] == '.'
	if hasPoint {
		fraction, rest = CutDigits(rest[1:])
	}
	if len(whole)+len(fraction) == 0 {
		n.Infinite = len(text) >= 3 && text[0]|lowerCase == 'i' &&
			(bytes.EqualFold(text, []byte("inf")) || bytes.EqualFold(text, []byte("infinity")))
		n.Whole, n.Fraction = nil, nil
		return false, n.Infinite
	}
	if len(rest) > 0 {
		var length int
		n.Exponent, length = scanExponent(rest[1:])
		if length == 0 || 1+length < len(rest) {
			return false, false
		}
		letter := rest[0] | lowerCase
		if isFortran := letter == 'd' && (hasPoint || !isDigit(rest[1])); letter != 'e' && !isFortran {
			return false, false
		}
	}
	setDigits(n, whole, fraction)
	return hasPoint, true
}

// Of returns the number that has the given digits before and after its point.
func Of(whole, fraction []byte) (n keybytes.Decimal) {
	setDigits(&n, whole, fraction)
	return n
}

func setDigits(n *keybytes.Decimal, whole, fraction []byte) {
	whole, places := trimLeadingZeros(whole), len(fraction)
	if len(whole) == 0 {
		fraction = trimLeadingZeros(fraction)
	}
	n.Exponent += len(whole) - (places - len(fraction))
	if fraction = trimTrailingZeros(fraction); len(fraction) == 0 {
		whole = trimTrailingZeros(whole)
	}
	n.Whole, n.Fraction = whole, fraction
}

// CutDigits parts text after the digits that it starts with.
func CutDigits(text []byte) (digits, rest []byte) {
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

// IsPrinted reports whether a number is what a correct printer makes of x: either its
// shortest text, or its text at the precision of that number.
func IsPrinted(n keybytes.Decimal, x float64) bool {
	const alwaysKept, leastNormal = 15, 0x1p-1022 // digits, by any float64 but the subnormal ones
	if n.Digits() == 0 || n.Digits() <= alwaysKept && math.Abs(x) >= leastNormal {
		return true
	}
	var text, key, printedKey [32]byte
	return slices.ContainsFunc([]int{-1, n.Digits() - 1}, func(precision int) bool {
		printed, _ := Split(strconv.AppendFloat(text[:0], x, 'e', precision, 64))
		return bytes.Equal(keybytes.AppendDecimal(key[:0], &n), keybytes.AppendDecimal(printedKey[:0], &printed))
	})
}

// IsNaN reports whether text is a NaN as some C library prints it, such as -nan(ind).
func IsNaN(text []byte) bool {
	_, text = CutSign(text)
	if len(text) < 3 || text[0]|lowerCase != 'n' || !bytes.EqualFold(text[:3], []byte("nan")) {
		return false
	}
	return len(text) == 3 || text[3] == '(' && text[len(text)-1] == ')'
}
