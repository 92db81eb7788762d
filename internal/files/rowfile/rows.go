// Package rowfile reads files whose rows come out as they went in: lines, tables, and
// NumPy's matrices and structured arrays. Each row gets a key of bytes that compare as
// the rows should, however many columns decide that.
package rowfile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/sortkernels"
)

// Rows are a [runs.Batch] of rows with keys of bytes.
type Rows struct {
	Keys      Ragged
	Bodies    Ragged // empty if a row is its key, or only its position is wanted
	Positions runs.Positions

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

// Len is that of a [runs.Batch].
func (r *Rows) Len() int {
	if r.isSorted {
		return len(r.sorted)
	}
	return r.Keys.Len()
}

// Reset is that of a [runs.Batch].
func (r *Rows) Reset() {
	r.Keys.reset()
	r.Bodies.reset()
	r.Positions, r.isSorted = r.Positions[:0], false
}

// add ends the key that has been appended to Keys.Bytes, and gives it a body.
func (r *Rows) add(body []byte) {
	if r.order.Positions {
		r.Positions = append(r.Positions, int64(r.Keys.Len()))
	}
	r.Keys.end()
	if r.hasBodies {
		r.Bodies.Bytes = appendShort(r.Bodies.Bytes, body)
		r.Bodies.end()
	}
}

// Append is that of a [runs.Batch].
func (r *Rows) Append(from *Rows, start, end int) {
	r.Keys.append(&from.Keys, start, end)
	if r.hasBodies {
		r.Bodies.append(&from.Bodies, start, end)
	}
	if r.order.Positions {
		r.Positions = append(r.Positions, from.Positions[start:end]...)
	}
}

// Shift is that of a [runs.Batch].
func (r *Rows) Shift(start int, by int64) { r.Positions.Shift(start, by) }

func (r *Rows) weight(start, end int) int64 {
	size := r.Keys.size(start, end)
	if r.hasBodies {
		size += r.Bodies.size(start, end)
	}
	return stream.ByteWeight*int64(size) + stream.RowWeight*int64(end-start)
}

// Reach is that of a [runs.Batch].
func (r *Rows) Reach(start, weight int) int {
	return start + 1 + sort.Search(r.Len()-start-1, func(i int) bool { return r.weight(start, start+i+1) >= int64(weight) })
}

// Compare is that of a [runs.Batch].
func (r *Rows) Compare(i int, other *Rows, j int) int {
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

// Sort is that of a [runs.Batch]. The rows stay where they are until they are encoded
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
		firsts := r.sorted[:0]
		for i, row := range r.sorted {
			if !r.repeats[i] {
				firsts = append(firsts, row)
			}
		}
		r.sorted = firsts
	case r.order.Limit() < int64(n):
		r.sorted = r.sorted[:r.order.Limit()]
		columns.Top(plan, r.sorted, by)
	default:
		columns.Order(plan, r.sorted, nil, by)
	}
}

// SetSorted is Sort for rows that are in order already.
func (r *Rows) SetSorted() {
	r.sorted, r.isSorted = slices.Grow(r.sorted[:0], r.Keys.Len()), true
	for row := range r.Keys.Len() {
		if row == 0 || !r.order.Unique || !bytes.Equal(r.Keys.At(row), r.Keys.At(row-1)) {
			r.sorted = append(r.sorted, row)
		}
	}
}

// Kernel names the kernel that sorts the words of some number of keys.
func (r *Rows) Kernel(n int) string { return sortkernels.Explain[uint64](n, true).Kernel }

// Encode is that of a [runs.Batch]. A block is the number of rows, their keys, and any
// bodies or positions.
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
	if r.order.Positions {
		for _, row := range rows {
			block = binary.NativeEndian.AppendUint64(block, uint64(r.Positions[row]))
		}
	}
	return block, end
}

// Decode is that of a [runs.Batch].
func (r *Rows) Decode(block []byte) {
	n := int(binary.LittleEndian.Uint32(block))
	block = r.Keys.decode(block[lengthBytes:], n)
	if r.hasBodies {
		block = r.Bodies.decode(block, n)
	}
	r.Positions.Decode(block)
}

// print returns a range of the sorted rows, or their positions. It uses the buffer.
func (r *Rows) print(format stream.Format, buffer *[]byte, start, end int) []byte {
	rows, text := r.sorted[start:end], (*buffer)[:0]
	switch {
	case r.order.Positions:
		positions := make([]int64, len(rows))
		for i, row := range rows {
			positions[i] = r.Positions[row]
		}
		return keyfile.PrintPositions(format, buffer, positions)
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
