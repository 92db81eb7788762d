package keyfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A column collects the numbers of a chunk of text. If no type was given it starts as
// int64, and starts again whenever a number calls for another type.
type column struct {
	*Numbers
	typ   Type
	words []uint64  // the bits of the keys
	lines []byte    // in their place, if the type is Written
	usual [2]uint64 // by sign: how many integers from 0 up, and from -1 down, need no closer look

	origin stream.Origin
	line   int // below the origin
	found  Survey
}

var errNewType = errors.New("needs another type")

// start empties the column, but for what it knows of the type.
func (c *column) start() {
	c.typ = cmp.Or(c.opts.Type, c.found.Needs.leastType(c.opts.rounds))
	c.words, c.line, c.found = c.words[:0], 0, Survey{Needs: c.found.Needs}
	c.setUsual()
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
	keys.payload.Start(keys.order, keys.Len())
	keys.data = append(keys.data, c.lines...)
	c.found.HasKeys = len(keys.data) > 0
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
	if n.Integer && n.Digits-sign >= c.usual[sign] { // -0 wraps round, and so gets a closer look
		return false
	}
	if c.typ.kind != float {
		if n.Integer {
			c.words = append(c.words, (n.Digits^-sign)+sign) // negated without a branch
		}
		return n.Integer
	}
	x, ok := n.Float64()
	if ok = ok && c.typ.size == 8; ok {
		c.words = append(c.words, math.Float64bits(x))
	}
	return ok
}

// setUsual finds the integers that fit the type, and can have no further bearing on it.
func (c *column) setUsual() {
	half := uint64(1) << (c.typ.bits() - 1)
	switch c.usual = [2]uint64{half, half}; c.typ.kind {
	case unsigned:
		c.usual = [2]uint64{2*half - 1, 0}
	case Written.kind:
		c.usual = [2]uint64{}
	}
	if c.opts.Type.known() {
		return
	}
	if !c.found.Needs.Wide.Exists() {
		c.usual = [2]uint64{min(c.usual[0], maxExact), min(c.usual[1], maxExact)}
	}
	if !c.found.Needs.Negative {
		c.usual[1] = 0
	}
}

// add appends any number.
func (c *column) add(text []byte) error {
	if !c.opts.Type.known() {
		return c.infer(text)
	}
	word, err := parseAs(c.typ, text)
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

// infer notes what a number needs of the type, and appends it if the column's will do.
func (c *column) infer(text []byte) error {
	needs, isLong := &c.found.Needs, false
	n, err := parseDigits(text)
	x, isInteger := n.float64(), err == nil && n != integer{negative: true} // -0 is a float
	if isInteger {
		isInt64 := n.fits(TypeOf[int64]())
		needs.merge(Needs{Negative: n.negative, OverInt64: !isInt64})
		c.noteIf(!n.fitsFloat64(), &needs.Wide, text)
	} else {
		isLong = errors.Is(err, errRange)
		if x, err = parseFloat(text, 64); errors.Is(err, errNotNumber) || err != nil && c.opts.rounds {
			return err
		}
		digits, _ := decimal.Split(text)
		needs.Float, isLong = true, isLong || err != nil || !decimal.IsPrinted(digits, x)
		c.noteIf(isLong, &needs.Long, text)
	}
	switch {
	case needs.leastType(c.opts.rounds) != c.typ:
		return errNewType
	case c.typ.kind == float:
		c.words = append(c.words, math.Float64bits(x))
	case c.typ != Written:
		c.words = append(c.words, n.word())
	case isLong:
		c.lines = append(append(c.lines, text...), '\n')
	case isInteger:
		c.lines = append(n.appendTo(c.lines), '\n')
	default:
		c.lines = append(appendFloat(c.lines, x, 64), '\n')
	}
	c.setUsual()
	return nil
}

// noteIf keeps the present line in a place, unless an earlier one is there.
func (c *column) noteIf(condition bool, first *stream.Place, text []byte) {
	if condition && !first.Exists() {
		*first = c.origin.At(c.line, text)
	}
}
