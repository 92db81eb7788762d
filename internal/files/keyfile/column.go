package keyfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A column collects the numbers of a chunk of text. If no type was given it starts
// as int64, and turns into uint64 or float64 when a number calls for that.
type column struct {
	typ      Type
	inferred bool
	words    []uint64  // the bits of the keys
	usual    [2]uint64 // by sign: how many integers from 0 up, and from -1 down, need no closer look

	origin stream.Origin
	line   int // below the origin
	found  Survey
}

// newColumn returns a column in the memory of some keys.
func newColumn(t Type, c *stream.Chunk, keys *Keys) *column {
	room := slices.Grow(keys.data[:0], 8*(c.Lines+1))
	col := &column{typ: t, words: raw.Slice[uint64](room[:cap(room)])[:0], origin: c.Origin}
	col.inferred = !t.known()
	if col.inferred {
		col.typ = TypeOf[int64]()
	}
	col.setUsual()
	return col
}

// moveTo gives the keys their memory back.
func (c *column) moveTo(keys *Keys) {
	switch c.typ.size {
	case 1:
		pack[uint8](c.words)
	case 2:
		pack[uint16](c.words)
	case 4:
		pack[uint32](c.words)
	}
	keys.Type, keys.data = c.typ, raw.Bytes(c.words[:cap(c.words)])[:len(c.words)*c.typ.Size()]
	keys.number()
	c.found.Keys = int64(len(c.words))
}

// pack narrows words where they lie.
func pack[W order.Word](words []uint64) {
	packed := raw.Slice[W](words)
	for i, word := range words {
		packed[i] = W(word)
	}
}

// tryAdd appends a number, if it is of a sort that the column has seen and noted.
func (c *column) tryAdd(n decimal.Short) bool {
	sign := n.Sign()
	if n.Integer && n.Digits-sign >= c.usual[sign] { // as -0 is
		return false
	}
	if c.typ.kind != float {
		if n.Integer {
			c.words = append(c.words, (n.Digits^-sign)+sign) // negated without a branch
		}
		return n.Integer
	}
	// Past 2^53 a float may be an integer in disguise, which add looks for.
	x, ok := n.Float64()
	if !ok || c.typ.size != 8 || math.Abs(x) >= maxExact {
		return false
	}
	c.words = append(c.words, math.Float64bits(x))
	return true
}

// setUsual finds the integers that fit the type, and can have no further bearing on it.
func (c *column) setUsual() {
	half := uint64(1) << (c.typ.bits() - 1)
	c.usual = [2]uint64{half, half}
	if c.typ.kind == unsigned {
		c.usual = [2]uint64{2*half - 1, 0}
	}
	if !c.inferred {
		return
	}
	if !c.found.Inexact.Exists() {
		c.usual = [2]uint64{min(c.usual[0], maxExact), min(c.usual[1], maxExact)}
	}
	if !c.found.Negative.Exists() {
		c.usual[1] = 0
	}
}

// add appends any number.
func (c *column) add(text []byte) (err error) {
	var word uint64
	if c.inferred {
		word, err = c.infer(text)
		c.setUsual()
	} else {
		word, err = parseAs(c.typ, text)
	}
	if err == nil {
		c.words = append(c.words, word)
	}
	return err
}

// parseAs returns the bits of the key of type t that text spells.
func parseAs(t Type, text []byte) (word uint64, err error) {
	if t.kind == float {
		var x float64
		x, err = parseFloat(text, t.bits())
		word = math.Float64bits(x)
		if t.size == 4 {
			word = uint64(math.Float32bits(float32(x)))
		}
	} else {
		var n integer
		n, err = parseWhole(text)
		if !n.fits(t) {
			err = errRange
		}
		word = n.word()
	}
	if err != nil && !errors.Is(err, errNotNumber) {
		return 0, fmt.Errorf("%w, and the type is %v", err, t)
	}
	return word, err
}

// note keeps the present line in a place, unless an earlier one is there.
func (c *column) note(first *stream.Place, text []byte) {
	if !first.Exists() {
		*first = c.origin.At(c.line, text)
	}
}

// infer changes the column's type if text calls for that, and returns the bits
// of text in that type.
func (c *column) infer(text []byte) (uint64, error) {
	n, err := parseDigits(text)
	if errors.Is(err, errRange) {
		return 0, errors.New("does not fit in 64 bits: --by 1 keeps every digit, and --type float64 would round it")
	}
	if isNegativeZero := n == (integer{negative: true}); err != nil || isNegativeZero {
		return c.inferFloat(text)
	}
	if !n.fitsFloat64() {
		c.note(&c.found.Inexact, text)
	}
	switch fits := n.fits(TypeOf[int64]()); {
	case n.negative && fits:
		c.note(&c.found.Negative, text)
	case n.negative:
		c.note(&c.found.Float, text)
	case !fits:
		c.note(&c.found.OverInt64, text)
	}
	switch {
	case c.typ.kind != float && n.fits(c.typ):
		return n.word(), nil
	case c.typ.kind == signed && !n.negative && !c.found.Negative.Exists():
		c.typ.kind = unsigned
		return n.word(), nil
	default:
		c.makeFloat()
		return math.Float64bits(n.float64()), nil
	}
}

func (c *column) inferFloat(text []byte) (uint64, error) {
	word, err := parseAs(TypeOf[float64](), text)
	if err != nil {
		return 0, err
	}
	c.note(&c.found.Float, text)
	if x := math.Float64frombits(word); !c.found.Inexact.Exists() && dropsWholeDigit(text, x) {
		c.note(&c.found.Inexact, text)
	} else if !c.found.Truncated.Exists() && losesDigits(text, x) {
		c.note(&c.found.Truncated, text)
	}
	c.makeFloat()
	return word, nil
}

func losesDigits(text []byte, x float64) bool {
	exact, ok := decimal.Split(text)
	return ok && !exact.SurvivesAs(x)
}

func (c *column) makeFloat() {
	if c.typ.kind != float {
		makeFloats(raw.Bytes(c.words), c.typ)
		c.typ.kind = float
	}
}
