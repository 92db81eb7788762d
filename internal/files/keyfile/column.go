package keyfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A column collects the numbers of a text file. If no type was given it starts
// as int64, and turns into uint64 or float64 when a number calls for that.
type column struct {
	typ  Type
	data []byte // little-endian keys

	inferred    bool
	hasNegative bool
	inexact     place // the first integer that float64 would round
	needsFloat  place // the number that made the column float64
}

func newColumn(t Type) *column {
	if !t.known() {
		return &column{typ: TypeOf[int64](), inferred: true}
	}
	return &column{typ: t}
}

// add appends the number on the given line.
func (c *column) add(text []byte, line int64) error {
	var word uint64
	var err error
	if c.inferred {
		word, err = c.infer(text, line)
	} else {
		word, err = parseAs(c.typ, text)
	}
	if err != nil {
		return place{line, string(text)}.fail(err)
	}
	if c.inexact.line > 0 && c.needsFloat.line > 0 {
		return c.inexact.fail(fmt.Errorf("would be rounded, because %s on line %d makes the keys float64: choose a type with --type",
			quote(c.needsFloat.text), c.needsFloat.line))
	}
	end := len(c.data) + c.typ.Size()
	c.data = binary.LittleEndian.AppendUint64(c.data, word)[:end]
	return nil
}

// parseAs returns the bits of the key of type t that text spells.
func parseAs(t Type, text []byte) (word uint64, err error) {
	if t.kind == float {
		var x float64
		x, err = parseFloat(text, t.bits())
		if word = math.Float64bits(x); t.size == 4 {
			word = uint64(math.Float32bits(float32(x)))
		}
	} else {
		var n integer
		if n, err = parseWhole(text); !n.fits(t) {
			err = errRange
		}
		word = n.word()
	}
	if err != nil && !errors.Is(err, errNotNumber) {
		return 0, fmt.Errorf("%w, and the type is %v", err, t)
	}
	return word, err
}

// infer changes the column's type if text calls for that, and returns the bits
// of text in that type.
func (c *column) infer(text []byte, line int64) (uint64, error) {
	n, err := parseDigits(text)
	if err != nil && errors.Is(err, errRange) {
		return 0, errors.New("does not fit in 64 bits: --type float64 would round it")
	}
	if isNegativeZero := n == (integer{negative: true}); err != nil || isNegativeZero {
		return c.inferFloat(text, line)
	}

	if c.inexact.line == 0 && !n.fitsFloat64() {
		c.inexact = place{line, string(text)}
	}
	c.hasNegative = c.hasNegative || n.negative
	switch {
	case c.typ.kind != float && n.fits(c.typ):
		return n.word(), nil
	case c.typ.kind == signed && !c.hasNegative:
		c.typ.kind = unsigned
		return n.word(), nil
	default:
		c.makeFloat(text, line)
		return math.Float64bits(n.float64()), nil
	}
}

func (c *column) inferFloat(text []byte, line int64) (uint64, error) {
	word, err := parseAs(TypeOf[float64](), text)
	if err != nil {
		return 0, err
	}
	if c.inexact.line == 0 && dropsWholeDigit(text, math.Float64frombits(word)) {
		c.inexact = place{line, string(text)}
	}
	c.makeFloat(text, line)
	return word, nil
}

// makeFloat converts the column to float64, for the sake of the given line.
func (c *column) makeFloat(text []byte, line int64) {
	if c.typ.kind == float {
		return
	}
	for key := range slices.Chunk(c.data, c.typ.Size()) {
		word := binary.LittleEndian.Uint64(key)
		x := float64(word)
		if c.typ.kind == signed {
			x = float64(int64(word))
		}
		binary.LittleEndian.PutUint64(key, math.Float64bits(x))
	}
	c.typ.kind, c.needsFloat = float, place{line, string(text)}
}
