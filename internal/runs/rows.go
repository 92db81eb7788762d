package runs

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// Rows are a [Batch] of rows with keys of bytes.
type Rows struct {
	Keys    Ragged
	Bodies  Ragged // empty if a row is its key, or only its position is wanted
	Carried Payload

	order     Order
	hasBodies bool
	sorted    []int // the rows in order, after Sort
	isSorted  bool
	repeats   []bool
}

// NewRows returns an empty batch. Without bodies, a row is its key.
func NewRows(order Order, hasBodies bool) *Rows {
	r := &Rows{order: order, hasBodies: hasBodies && !order.Positions}
	r.Reset()
	return r
}

// HasBodies reports whether the rows have Bodies.
func (r *Rows) HasBodies() bool { return r.hasBodies }

// Len implements [Batch].
func (r *Rows) Len() int {
	if r.isSorted {
		return len(r.sorted)
	}
	return r.Keys.Len()
}

// Bytes implements [Batch].
func (r *Rows) Bytes() (rows, keys int) {
	if r.hasBodies {
		return len(r.Bodies.Bytes), len(r.Keys.Bytes)
	}
	return len(r.Keys.Bytes), 0
}

// Renew implements [Batch].
func (r *Rows) Renew(old Batch) Batch {
	if rows, ok := old.(*Rows); ok {
		rows.Reset()
		return rows
	}
	return NewRows(r.order, r.hasBodies)
}

// Reset implements [Batch].
func (r *Rows) Reset() {
	r.Keys.reset()
	r.Bodies.reset()
	r.Carried, r.isSorted = r.Carried[:0], false
}

// Add ends the key that has been appended to Keys.Bytes, and gives it a body.
func (r *Rows) Add(body []byte) {
	r.Keys.End()
	if r.hasBodies {
		r.Bodies.Bytes = AppendShort(r.Bodies.Bytes, body)
		r.Bodies.End()
	}
}

// Append implements [Batch].
func (r *Rows) Append(batch Batch, start, end int) {
	from := batch.(*Rows)
	r.Keys.append(&from.Keys, start, end)
	if r.hasBodies {
		r.Bodies.append(&from.Bodies, start, end)
	}
	if r.order.HasPayload() {
		r.Carried = append(r.Carried, from.Carried[start:end]...)
	}
}

// Payload implements [Batch].
func (r *Rows) Payload() Payload { return r.Carried }

func (r *Rows) size(start, end int) int {
	size := r.Keys.size(start, end)
	if r.hasBodies {
		size += r.Bodies.size(start, end)
	}
	return size
}

// Weight returns that of a range of the rows, before Sort.
func (r *Rows) Weight(start, end int) int64 {
	return ByteWeight*int64(r.size(start, end)) + RowWeight*int64(end-start)
}

// Reach implements [Batch].
func (r *Rows) Reach(start, weight int) int {
	return start + 1 + sort.Search(r.Len()-start-1, func(i int) bool { return r.Weight(start, start+i+1) >= int64(weight) })
}

// Compare implements [Batch].
func (r *Rows) Compare(i int, batch Batch, j int) int {
	other := batch.(*Rows)
	if r.order.Descending {
		return bytes.Compare(other.key(j), r.key(i))
	}
	return bytes.Compare(r.key(i), other.key(j))
}

func (r *Rows) key(i int) []byte {
	if r.isSorted {
		i = r.sorted[i]
	}
	return r.Keys.At(i)
}

// Sort implements [Batch]. The rows stay where they are until they are encoded
// or printed.
func (r *Rows) Sort() {
	n, plan := r.Keys.Len(), engine.Default()
	by := []columns.Column{columns.OfTexts(n, r.Keys.texts)}
	by[0].Descending = r.order.Descending
	r.sorted, r.isSorted = slices.Grow(r.sorted[:0], n)[:n], true
	switch {
	case r.order.Unique:
		r.repeats = append(r.repeats[:0], make([]bool, n)...)
		columns.Order(plan, r.sorted, r.repeats, by)
		r.dropRepeats()
	case r.order.Limit() < int64(n):
		r.sorted = r.sorted[:r.order.Limit()]
		columns.Top(plan, r.sorted, by)
	default:
		columns.Order(plan, r.sorted, nil, by)
	}
}

// dropRepeats keeps the first of each run of sorted rows that tie, and gives it their count.
func (r *Rows) dropRepeats() {
	firsts := r.sorted[:0]
	for i, row := range r.sorted {
		if !r.repeats[i] {
			firsts = append(firsts, row)
		} else if r.order.Counts {
			r.Carried[firsts[len(firsts)-1]] += r.Carried[row]
		}
	}
	r.sorted = firsts
}

// Sorted returns the rows in order, after Sort.
func (r *Rows) Sorted() []int { return r.sorted }

// Encode implements [Batch]. A block is the keys, any bodies, and any payload.
func (r *Rows) Encode(block []byte, start, limit, size int) ([]byte, int) {
	const framing = 2 // the lengths of a short row
	end := start
	for ; end < limit; end++ {
		row := r.sorted[end]
		if size -= r.size(row, row+1) + framing; size < 0 && end > start {
			break
		}
	}
	rows := r.sorted[start:end]
	if size < 0 { // a long row should not make the block grow twice
		block = slices.Grow(block, r.size(rows[0], rows[0]+1)+3*binary.MaxVarintLen64)
	}
	block = r.Keys.encode(block, rows)
	if r.hasBodies {
		block = r.Bodies.encode(block, rows)
	}
	if r.order.HasPayload() {
		for _, row := range rows {
			block = binary.NativeEndian.AppendUint64(block, uint64(r.Carried[row]))
		}
	}
	return block, end
}

// Decode implements [Batch].
func (r *Rows) Decode(block []byte, rows int) {
	block = r.Keys.decode(block, rows)
	if r.hasBodies {
		block = r.Bodies.decode(block, rows)
	}
	r.Carried.Decode(block)
}
