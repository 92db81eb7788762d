package table

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/sortkernels"
)

// Rows are a [runs.Batch] of rows with keys of bytes.
type Rows struct {
	Keys    Ragged
	Bodies  Ragged // empty if a row is its key, or only its position is wanted
	Carried runs.Payload

	order     runs.Order
	hasBodies bool
	sorted    []int // the rows in order, after Sort
	isSorted  bool
	repeats   []bool
}

func newRows(order runs.Order, hasBodies bool) *Rows {
	r := &Rows{order: order, hasBodies: hasBodies && !order.Positions}
	r.Reset()
	return r
}

// HasBodies reports whether the rows have Bodies.
func (r *Rows) HasBodies() bool { return r.hasBodies }

// Descending reports whether the greatest key comes first.
func (r *Rows) Descending() bool { return r.order.Descending }

// Len implements [runs.Batch].
func (r *Rows) Len() int {
	if r.isSorted {
		return len(r.sorted)
	}
	return r.Keys.Len()
}

// Reset implements [runs.Batch].
func (r *Rows) Reset() {
	r.Keys.reset()
	r.Bodies.reset()
	r.Carried, r.isSorted = r.Carried[:0], false
}

// add ends the key that has been appended to Keys.Bytes, and gives it a body.
func (r *Rows) add(body []byte) {
	r.Keys.end()
	if r.hasBodies {
		r.Bodies.Bytes = appendShort(r.Bodies.Bytes, body)
		r.Bodies.end()
	}
}

// Append implements [runs.Batch].
func (r *Rows) Append(batch runs.Batch, start, end int) {
	from, isRows := batch.(*Rows)
	if !isRows {
		from = rowsOf(batch.(*keyfile.Keys), r.order)
	}
	r.Keys.append(&from.Keys, start, end)
	if r.hasBodies {
		r.Bodies.append(&from.Bodies, start, end)
	}
	if r.order.HasPayload() {
		r.Carried = append(r.Carried, from.Carried[start:end]...)
	}
}

// Payload implements [runs.Batch].
func (r *Rows) Payload() runs.Payload { return r.Carried }

func (r *Rows) weight(start, end int) int64 {
	size := r.Keys.size(start, end)
	if r.hasBodies {
		size += r.Bodies.size(start, end)
	}
	return stream.ByteWeight*int64(size) + stream.RowWeight*int64(end-start)
}

// Reach implements [runs.Batch].
func (r *Rows) Reach(start, weight int) int {
	return start + 1 + sort.Search(r.Len()-start-1, func(i int) bool { return r.weight(start, start+i+1) >= int64(weight) })
}

// Compare implements [runs.Batch].
func (r *Rows) Compare(i int, batch runs.Batch, j int) int {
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

// Sort implements [runs.Batch]. The rows stay where they are until they are encoded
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

// SetSorted is Sort for rows that are in order already.
func (r *Rows) SetSorted() {
	n := r.Keys.Len()
	r.sorted, r.repeats, r.isSorted = make([]int, n), make([]bool, n), true
	for row := range n {
		r.sorted[row] = row
		r.repeats[row] = r.order.Unique && row > 0 && bytes.Equal(r.Keys.At(row), r.Keys.At(row-1))
	}
	r.dropRepeats()
}

// LastCount returns the count of the last of the sorted rows.
func (r *Rows) LastCount() *int64 { return &r.Carried[r.sorted[len(r.sorted)-1]] }

// Kernel names the kernel that sorts the words of some number of keys.
func (r *Rows) Kernel(n int) string { return sortkernels.Explain[uint64](n, true).Kernel }

// Encode implements [runs.Batch]. A block is the number of rows, their keys, any bodies
// or payload, and a 0 that tells it from a block of numbers.
func (r *Rows) Encode(block []byte, start, limit, weight int) ([]byte, int) {
	end := start
	for left := int64(weight); end < limit && (end == start || left > 0); end++ {
		left -= r.weight(r.sorted[end], r.sorted[end]+1)
	}
	rows := r.sorted[start:end]
	block = r.Keys.encode(binary.LittleEndian.AppendUint32(block, uint32(len(rows))), rows)
	if r.hasBodies {
		block = r.Bodies.encode(block, rows)
	}
	if r.order.HasPayload() {
		for _, row := range rows {
			block = binary.NativeEndian.AppendUint64(block, uint64(r.Carried[row]))
		}
	}
	return append(block, 0), end
}

// Decode implements [runs.Batch].
func (r *Rows) Decode(block []byte) {
	last := len(block) - 1
	if block[last] != 0 {
		keys := keyfile.DecodeInferred(r.order, block)
		r.Append(keys, 0, keys.Len())
		return
	}
	n := int(binary.LittleEndian.Uint32(block))
	block = r.Keys.decode(block[lengthBytes:last], n)
	if r.hasBodies {
		block = r.Bodies.decode(block, n)
	}
	r.Carried.Decode(block)
}

// print returns a range of the sorted rows, or their positions. It uses the buffer. A
// count is followed by the separator.
func (r *Rows) print(format stream.Format, separator byte, buffer *[]byte, start, end int) []byte {
	rows, text := r.sorted[start:end], (*buffer)[:0]
	switch {
	case r.order.Positions:
		positions := make([]int64, len(rows))
		for i, row := range rows {
			positions[i] = r.Carried[row]
		}
		return keyfile.PrintPositions(format, buffer, positions)
	case r.order.Counts:
		for _, row := range rows {
			text = append(decimal.AppendInt(text, r.Carried[row]), separator)
			if r.hasBodies {
				text = append(text, r.Bodies.At(row)...)
			} else {
				text = append(append(text, r.Keys.At(row)...), '\n')
			}
		}
	case r.hasBodies:
		text = slices.Grow(text, len(r.Bodies.Bytes))
		for _, row := range rows {
			text = appendShort(text, r.Bodies.At(row))
		}
	default:
		text = slices.Grow(text, len(r.Keys.Bytes)+len(rows))
		for _, row := range rows {
			text = append(appendShort(text, r.Keys.At(row)), '\n')
		}
	}
	*buffer = text
	return text
}
