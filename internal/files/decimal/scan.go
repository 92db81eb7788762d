// Package decimal reads numbers that are written in decimal digits: quickly where they
// are short, and exactly however long they are.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Short is a number whose digits fit in 64 bits.
type Short struct {
	Digits   uint64
	Exponent int // of ten
	Negative bool
	Integer  bool // it has neither a point nor an exponent
}

// Sign returns 1 if n is negative, and else 0. Signs come at random, and this takes no branch.
func (n Short) Sign() (bit uint64) {
	if n.Negative {
		bit = 1
	}
	return bit
}

// safeDigits is the most that always fit in 64 bits.
const safeDigits = 19

// Scan reads the number that text starts with, and returns its length. That is 0 if
// there is none, and may be 0 for an unusual one, which [Split] takes.
func Scan(text []byte) (n Short, length int) {
	if len(text) == 0 {
		return Short{}, 0
	}
	n.Negative = text[0] == '-'
	start := int(n.Sign())
	digits, at := appendDigits(0, text, start)
	count := at - start
	if count == 0 {
		return Short{}, 0
	}
	n.Integer = at == len(text) || text[at] != '.'
	if !n.Integer {
		point := at
		digits, at = appendDigits(digits, text, point+1)
		n.Exponent = point + 1 - at
		count -= n.Exponent
	}
	if count > safeDigits && !fits(text[start:at], count) {
		return Short{}, 0
	}
	n.Digits = digits
	if at < len(text) && text[at]|lowerCase == 'e' {
		exponent, length := scanExponent(text[at+1:])
		if length == 0 {
			return Short{}, 0
		}
		n.Exponent, n.Integer, at = n.Exponent+exponent, false, at+1+length
	}
	return n, at
}

const lowerCase = 'a' - 'A'

// fits reports whether some digits, perhaps with a point among them, fit in 64 bits.
func fits(text []byte, count int) bool {
	const greatest = "18446744073709551615"
	if count == len(text) && count == len(greatest) {
		return string(text) <= greatest
	}
	for _, b := range text {
		if b == '0' {
			count--
		} else if b != '.' {
			break
		}
	}
	return count <= safeDigits
}

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// each times a byte is a word of eight such bytes.
const each = 0x0101010101010101

// appendDigits appends to a value the digits that start at a position, and returns
// where they end. It takes eight bytes at a time, and ignores overflow.
func appendDigits(value uint64, text []byte, at int) (uint64, int) {
	for at+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*each
		overNine := (word + (0x80-10)*each | word) & (0x80 * each)
		if overNine != 0 {
			count := bits.TrailingZeros64(overNine) / 8
			return value*powersOfTen[count] + joinDigits(word<<((56-8*count)&63)<<8), at + count
		}
		value, at = value*1e8+joinDigits(word), at+8
	}
	for ; at < len(text) && isDigit(text[at]); at++ {
		value = value*10 + uint64(text[at]-'0')
	}
	return value, at
}

// joinDigits returns the number that has a digit in each byte, the first one lowest.
// Each step joins neighbours: into pairs, then fours, then all eight.
func joinDigits(word uint64) uint64 {
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}

func isDigit(b byte) bool { return b-'0' <= 9 }

// maxExponentDigits keep sums of exponents within 32 bits.
const maxExponentDigits = 9

// scanExponent reads a sign and digits. Their length is 0 if they are none or too many.
func scanExponent(text []byte) (exponent, length int) {
	negative, rest := CutSign(text)
	value, count := appendDigits(0, rest, 0)
	if count == 0 || count > maxExponentDigits {
		return 0, 0
	}
	exponent = int(value)
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) - len(rest) + count
}

// CutSign returns text without the + or - that it may start with.
func CutSign(text []byte) (negative bool, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

// The bits in the mantissa of a float64, and what is added to its exponent.
const precision, bias = 53, 1023

// powersOfFive are all that fit in 63 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// Float64 returns the float that is nearest to n. It declines unless n has from 0 to 27
// decimal places, and that float is sure to be within half a unit of the last of them.
func (n Short) Float64() (x float64, ok bool) {
	places := -n.Exponent
	if places < 0 || places >= len(powersOfFive) {
		return 0, false
	}
	sign := n.Sign() << 63
	if n.Digits == 0 {
		return math.Float64frombits(sign), true
	}
	// n is Digits / 5^places / 2^places. Scaled so, the quotient has 63 or 64 bits.
	up, down := bits.LeadingZeros64(n.Digits), bits.LeadingZeros64(powersOfFive[places])
	dividend := n.Digits << (up & 63)
	quotient, remainder := bits.Div64(dividend>>1, dividend<<63, powersOfFive[places]<<(down&63))

	dropped := 63 - precision + int(quotient>>63)
	// Just under a half rounds down; being odd or inexact tips a tie upwards.
	tip := (quotient>>dropped | (remainder|-remainder)>>63) & 1
	tail := quotient & (1<<dropped - 1)
	mantissa := quotient>>dropped + (tail+tip+1<<dropped/2-1)>>dropped

	// The error over the quotient is that in units of the last place over Digits.
	high, low := bits.Mul64(min(tail+1, 1<<dropped-tail), n.Digits)
	if high > 0 || low > quotient/2 {
		return 0, false
	}
	exponent := dropped + down - up - places - 63 + precision - 1
	// The mantissa's leading bit adds one to the exponent, or two if rounding carried.
	return math.Float64frombits(sign | (uint64(exponent+bias-1)<<(precision-1) + mantissa)), true
}
