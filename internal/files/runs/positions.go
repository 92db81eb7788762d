package runs

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Positions are those of the rows of a batch. They are empty unless its Order wants them.
type Positions []int64

// Number sets p to the first n positions.
func (p *Positions) Number(n int) {
	*p = slices.Grow((*p)[:0], n)[:n]
	for i := range *p {
		(*p)[i] = int64(i)
	}
}

// Shift is that of a [Batch].
func (p Positions) Shift(start int, by int64) {
	for i := start; i < len(p); i++ {
		p[i] += by
	}
}

// Decode appends positions from their bytes, which need not be aligned.
func (p *Positions) Decode(data []byte) {
	held, more := len(*p), len(data)/raw.Size[int64]()
	*p = slices.Grow(*p, more)[:held+more]
	copy(raw.Bytes((*p)[held:]), data)
}
