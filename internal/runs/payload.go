package runs

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A Payload has a number for each row of a batch: its position, or the count of the rows
// that it stands for. It is empty unless the Order wants one of those.
type Payload []int64

// Start sets p for n rows that have just been read.
func (p *Payload) Start(o Order, n int) {
	if !o.HasPayload() {
		return
	}
	*p = slices.Grow((*p)[:0], n)[:n]
	for i := range *p {
		(*p)[i] = 1
		if o.Positions {
			(*p)[i] = int64(i)
		}
	}
}

// Shift adds to the positions of the rows from start on, if they have any.
func (p Payload) Shift(o Order, start int, by int64) {
	for i := start; i < len(p) && o.Positions; i++ {
		p[i] += by
	}
}

// Discard drops the first n numbers, if p has any.
func (p *Payload) Discard(n int) { *p = append((*p)[:0], (*p)[min(n, len(*p)):]...) }

// Decode appends numbers from their bytes, which need not be aligned.
func (p *Payload) Decode(data []byte) {
	held, more := len(*p), len(data)/raw.Size[int64]()
	*p = slices.Grow(*p, more)[:held+more]
	copy(raw.Bytes((*p)[held:]), data)
}
