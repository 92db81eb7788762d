package keyfile

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// The ways in which a line can fail. Each completes a sentence about its text.
var (
	errNotNumber = errors.New("is not a number")
	errNotWhole  = errors.New("is not a whole number")
	errRange     = errors.New("is out of range")
)

// Float64 holds every integer of so many bits, and so all up to maxExact.
const (
	precision = 53
	maxExact  = 1 << precision
)

// quietNaN is the NaN of C and NumPy; math.NaN has another payload.
var quietNaN = math.Float64frombits(0x7ff8 << 48)

// An integer is a whole number in the range of int64 or uint64, or a little
// below it.
type integer struct {
	negative  bool
	magnitude uint64
}

// parseDigits parses a sign and decimal digits. It stands in for strconv,
// which allocates an error for each line of a file of floats.
func parseDigits(text []byte) (integer, error) {
	negative, digits := decimal.CutSign(text)
	if len(digits) == 0 {
		return integer{}, errNotNumber
	}
	var magnitude, overflow uint64
	for _, digit := range digits {
		digit -= '0'
		if digit > 9 {
			return integer{}, errNotNumber
		}
		high, low := bits.Mul64(magnitude, 10)
		sum, carry := bits.Add64(low, uint64(digit), 0)
		magnitude, overflow = sum, overflow|high|carry
	}
	if overflow != 0 {
		return integer{}, errRange
	}
	return integer{negative, magnitude}, nil
}

// parseWhole parses any spelling of a whole number, such as 1e3 or 5.0,
// without rounding.
func parseWhole(text []byte) (integer, error) {
	if n, err := parseDigits(text); !errors.Is(err, errNotNumber) {
		return n, err
	}
	// This also bounds the exponent, and so the work of big.Rat.
	if _, err := parseFloat(text, 64); err != nil {
		return integer{}, err
	}
	exact, ok := new(big.Rat).SetString(withoutD(text))
	if !ok || !exact.IsInt() {
		return integer{}, errNotWhole
	}
	return parseDigits(exact.Num().Append(nil, 10))
}

// parseFloat returns the nearest float of the given width. A number that
// would become infinite or zero is out of range.
func parseFloat(text []byte, width int) (float64, error) {
	if decimal.IsNaN(text) {
		return quietNaN, nil
	}
	exact, ok := decimal.Split(text)
	if !ok {
		return 0, errNotNumber
	}
	x, err := strconv.ParseFloat(withoutD(text), width)
	if err != nil || x == 0 && !exact.IsZero() {
		return 0, errRange
	}
	return x, nil
}

// withoutD returns the text of a number with an E in place of Fortran's D.
func withoutD(text []byte) string {
	if at := bytes.IndexAny(text, "dD"); at >= 0 {
		return string(text[:at]) + "e" + string(text[at+1:])
	}
	return raw.String(text)
}

// fits reports whether the integer type t holds n.
func (n integer) fits(t Type) bool {
	switch {
	case t.kind == unsigned:
		return bits.Len64(n.magnitude) <= t.bits() && (!n.negative || n.magnitude == 0)
	case n.negative:
		return n.magnitude <= 1<<(t.bits()-1)
	default:
		return n.magnitude < 1<<(t.bits()-1)
	}
}

func (n integer) fitsFloat64() bool {
	return bits.Len64(n.magnitude)-bits.TrailingZeros64(n.magnitude) <= precision
}

// word returns n in two's complement.
func (n integer) word() uint64 {
	if n.negative {
		return -n.magnitude
	}
	return n.magnitude
}

func (n integer) float64() float64 {
	if n.negative {
		return -float64(n.magnitude)
	}
	return float64(n.magnitude)
}

func (n integer) appendTo(text []byte) []byte {
	if n.negative {
		text = append(text, '-')
	}
	return decimal.AppendUint(text, n.magnitude)
}
