package table

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Census counts the cells of a column by their traits. Those of parts of the inputs
// merge in any order, so its verdict does not depend on how they were cut.
type Census struct {
	ByTrait [32]stream.Tally
	// The different words, and the different units of each sort of amount.
	Words, Currencies, Sizes, Units Variety
}

// A Variety is the first of some texts, and the first that differs from it.
type Variety struct{ First, Other Example }

// An Example is a cell, and the part of it that counts.
type Example struct {
	stream.Place
	Part string
}

// add takes an example that follows those so far.
func (v *Variety) add(e Example) {
	if !v.First.Exists() {
		v.First = e
	} else if !v.Other.Exists() && e.Part != v.First.Part {
		v.Other = e
	}
}

func (v *Variety) merge(other Variety) {
	all := []Example{v.First, v.Other, other.First, other.Other}
	*v = Variety{}
	for _, e := range slices.SortedFunc(slices.Values(all), func(a, b Example) int { return a.Compare(b.Place) }) {
		if e.Exists() {
			v.add(e)
		}
	}
}

// add counts a cell, given as for [stream.Origin.At].
func (c *Census) add(r *cell.Reader, origin *stream.Origin, line int, text []byte) {
	for rest := uint32(r.Traits); rest != 0; rest &= rest - 1 {
		c.ByTrait[bits.TrailingZeros32(rest)].Add(origin, line, text)
	}
	v, part := &c.Units, r.Unit
	switch {
	case r.Traits&cell.Word != 0:
		v, part = &c.Words, text
	case r.Traits&cell.Money != 0:
		v = &c.Currencies
	case r.Traits&cell.Size != 0:
		v = &c.Sizes
	case r.Traits&(cell.Measure|cell.Code) == 0:
		return
	}
	if part = stream.Clip(part); !v.Other.Exists() && (!v.First.Exists() || v.First.Part != string(part)) {
		v.add(Example{origin.At(line, stream.Clip(text)), string(part)})
	}
}

func (c *Census) merge(other *Census) {
	for i := range c.ByTrait {
		c.ByTrait[i].Merge(other.ByTrait[i])
	}
	c.Words.merge(other.Words)
	c.Currencies.merge(other.Currencies)
	c.Sizes.merge(other.Sizes)
	c.Units.merge(other.Units)
}

// of returns the cells that have one of some traits, none of which may go with another.
func (c *Census) of(traits cell.Traits) (cells stream.Tally) {
	for rest := uint32(traits); rest != 0; rest &= rest - 1 {
		cells.Merge(c.ByTrait[bits.TrailingZeros32(rest)])
	}
	return cells
}

func (c *Census) has(traits cell.Traits) bool { return c.of(traits).Count > 0 }

// twoUnits returns two amounts that are not of one unit, if there are any. A number
// without a unit goes with a currency, and 0 with anything.
func (c *Census) twoUnits() (a, b stream.Place) {
	var firsts []stream.Place
	for _, v := range []Variety{c.Currencies, c.Sizes, c.Units} {
		if v.Other.Exists() {
			return v.First.Place, v.Other.Place
		} else if v.First.Exists() {
			firsts = append(firsts, v.First.Place)
		}
	}
	if bare := c.of(cell.Bare); bare.Count > c.of(cell.Zero).Count && !c.has(cell.Money) {
		firsts = append(firsts, bare.First)
	}
	if len(firsts) < 2 {
		return a, b
	}
	return firsts[0], firsts[1]
}
