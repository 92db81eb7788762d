package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// The functions here print what strconv would, but sooner: they make eight
// digits at once, and write them where they belong.

// spreadDigits is the inverse of joinDigits. Each step divides all its parts at once, by
// a multiplication that is exact for so few digits.
func spreadDigits(value uint64) uint64 {
	high := value / 10000
	word := high | (value-high*10000)<<32
	high = word * 5243 >> 19 & 0x0000007f0000007f // over 100
	word = high | (word-high*100)<<16
	high = word * 103 >> 10 & 0x000f000f000f000f // over 10
	return high | (word-high*10)<<8
}

// maxWidth is room for the digits of any uint64, in whole words.
const maxWidth = 24

// appendPadded appends a value as exactly so many digits.
func appendPadded(text []byte, value uint64, width int) []byte {
	start := len(text)
	text = slices.Grow(text, maxWidth+8)
	room := text[start : start+maxWidth+8]
	put := func(at int, digits uint64, count int) {
		binary.LittleEndian.PutUint64(room[at:], (spreadDigits(digits)|'0'*each)>>((64-8*count)&63))
	}
	switch {
	case width <= 8:
		put(0, value, width)
	case width <= 16:
		put(0, value/1e8, width-8)
		put(width-8, value%1e8, 8)
	default:
		high := value / 1e8
		put(0, high/1e8, width-16)
		put(width-16, high%1e8, 8)
		put(width-8, value-high*1e8, 8)
	}
	return text[:start+width]
}

// AppendUint appends the digits of a value.
func AppendUint(text []byte, value uint64) []byte {
	if value < 10 {
		return append(text, '0'+byte(value))
	}
	width := bits.Len64(value) * log2In4096ths >> 12 // right, or one too few
	if value >= powersOfTen[width] {
		width++
	}
	return appendPadded(text, value, width)
}

// log2In4096ths is the logarithm of 2 in base ten, closely enough for 2^100.
const log2In4096ths = 1233

// AppendInt appends a sign, if the value is negative, and its digits.
func AppendInt(text []byte, value int64) []byte {
	if value < 0 {
		return AppendUint(append(text, '-'), -uint64(value))
	}
	return AppendUint(text, uint64(value))
}

// AppendFixed appends the shortest text without an exponent that reads back as x, whose
// size must be from 1e-4 to below 2^53.
func AppendFixed(text []byte, x float64) []byte {
	whole := uint64(int64(math.Abs(x)))
	if x < 0 {
		text = append(text, '-')
	}
	x = math.Abs(x)
	if float64(int64(whole)) == x {
		return AppendUint(text, whole)
	}
	const leadingBit = 1 << (precision - 1)
	mantissa := math.Float64bits(x)%leadingBit | leadingBit
	if mantissa == leadingBit { // its neighbour below is nearer than the one above
		return strconv.AppendFloat(text, x, 'f', -1, 64)
	}
	digits, places := shortest(mantissa, bias+precision-1-int(math.Float64bits(x)/leadingBit))
	if whole > 0 {
		digits -= whole * powersOfTen[places]
	}
	return appendPadded(append(AppendUint(text, whole), '.'), digits, places)
}

// shortest returns the fewest digits that are nearer to mantissa / 2^scale than to the
// floats beside it, and how many are decimal places. The scale is from 1 to 66.
//
// It takes so many places that the floats are from 1 to 10 units apart. Then at most one
// multiple of ten is near enough, and the nearest unit always is (Giulietti's Schubfach).
// At these scales the products are exact in 128 bits.
func shortest(mantissa uint64, scale int) (digits uint64, places int) {
	places = scale*log2In4096ths>>12 + 1
	// In units of 2^-shift, the value is high:low, and the next float is twice halfway off.
	halfway, shift := powersOfFive[places], uint(scale-places+1)&63
	high, low := bits.Mul64(2*mantissa, halfway)
	units, rest := high<<((64-shift)&63)|low>>shift, low&(1<<shift-1)

	greatest := units + (rest+halfway)>>shift
	least := units + uint64(int64(rest-halfway)>>shift) + 1
	if tens := greatest / 10; 10*tens >= least {
		return trimZeros(tens, places-1)
	}
	return units + (rest+1<<(shift-1)-1+units&1)>>shift, places // a tie goes to the even one
}

// trimZeros drops the zeros from the end of some decimal places.
func trimZeros(digits uint64, places int) (uint64, int) {
	if digits%10 != 0 {
		return digits, places
	}
	if digits%1e8 == 0 {
		digits, places = digits/1e8, places-8
	}
	if digits%1e4 == 0 {
		digits, places = digits/1e4, places-4
	}
	for digits%10 == 0 {
		digits, places = digits/10, places-1
	}
	return digits, places
}
