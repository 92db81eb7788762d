package runs

import (
	"bytes"
	"slices"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A Layout says what is stored of a row. With the zero Layout, a row is its key.
type Layout struct {
	// HasBodies has each key followed by a body, which is the row as it came.
	HasBodies bool
	// If KeyWidth is not 0, the key is that many bytes within the row, from KeyOffset on.
	KeyOffset, KeyWidth int
}

// Rows are a [Batch] of rows with keys of bytes.
type Rows struct {
	// Text has the rows end to end, so that moving one takes one copy. The next key is appended to it.
	Text    []byte
	Carried Payload

	offsets []int // where each part of each row starts, and the last one ends
	parts   int   // of a row: 2 if it has a body, and otherwise 1
	layout  Layout
	order   Order

	sorted   []int // the rows in order, after Sort
	isSorted bool
	repeats  []bool
}

// NewRows returns an empty batch. If only positions are wanted, it drops any bodies.
func NewRows(order Order, layout Layout) *Rows {
	layout.HasBodies = layout.HasBodies && !order.Positions
	return &Rows{offsets: []int{0}, parts: 1 + raw.OneIf[int](layout.HasBodies), layout: layout, order: order}
}

// Grow makes room for some more rows and bytes.
func (r *Rows) Grow(rows, bytes int) {
	r.Text, r.offsets = slices.Grow(r.Text, bytes), slices.Grow(r.offsets, r.parts*rows)
}

// Add ends the key that has been appended to Text, and gives it a body.
func (r *Rows) Add(body []byte) {
	r.offsets = append(r.offsets, len(r.Text))
	if r.layout.HasBodies {
		r.Text = AppendShort(r.Text, body)
		r.offsets = append(r.offsets, len(r.Text))
	}
}

// Adopt gives an empty batch without bodies the rows of one size that some bytes hold. It
// returns the memory that it had.
func (r *Rows) Adopt(text []byte, size int) (old []byte) {
	for end := size; end <= len(text); end += size {
		r.offsets = append(r.offsets, end)
	}
	old, r.Text = r.Text, text
	return old
}

// Key returns that of a row, by the order in which they are stored.
func (r *Rows) Key(row int) []byte {
	from, to := r.keyBounds(row)
	return r.Text[from:to]
}

func (r *Rows) keyBounds(row int) (from, to int) {
	from = r.offsets[r.parts*row] + r.layout.KeyOffset
	if r.layout.KeyWidth > 0 {
		return from, from + r.layout.KeyWidth
	}
	return from, r.offsets[r.parts*row+1]
}

// Body returns that of a row, or all of the row if it has none.
func (r *Rows) Body(row int) []byte {
	last := r.parts * (row + 1)
	return r.Text[r.offsets[last-1]:r.offsets[last]]
}

// dropOnlyBody empties the body of a batch of one row.
func (r *Rows) dropOnlyBody() {
	if r.layout.HasBodies {
		r.Text, r.offsets[2] = r.Text[:r.offsets[1]], r.offsets[1]
	}
}

func (r *Rows) stored() int { return (len(r.offsets) - 1) >> (r.parts - 1) }

// Len implements [Batch].
func (r *Rows) Len() int {
	if r.isSorted {
		return len(r.sorted)
	}
	return r.stored()
}

// Size implements [Batch].
func (r *Rows) Size() int { return len(r.Text) }

// BodySize implements [Batch].
func (r *Rows) BodySize() (size int) {
	for row := range r.stored() {
		size += len(r.Body(row))
	}
	return size
}

// Renew implements [Batch].
func (r *Rows) Renew(old Batch) Batch {
	if rows, ok := old.(*Rows); ok {
		rows.Reset()
		return rows
	}
	return NewRows(r.order, r.layout)
}

// Reset implements [Batch].
func (r *Rows) Reset() {
	r.Text, r.offsets, r.Carried, r.isSorted = r.Text[:0], r.offsets[:1], r.Carried[:0], false
}

// Append implements [Batch].
func (r *Rows) Append(batch Batch, start, end int) {
	from := batch.(*Rows)
	offsets := from.offsets[r.parts*start : r.parts*end+1]
	held, shift := len(r.offsets), len(r.Text)-offsets[0]
	r.Text = append(r.Text, from.Text[offsets[0]:offsets[len(offsets)-1]]...)
	r.offsets = append(r.offsets, offsets[1:]...)
	added := r.offsets[held:]
	for i := range added {
		added[i] += shift
	}
	if r.order.HasPayload() {
		r.Carried = append(r.Carried, from.Carried[start:end]...)
	}
}

// Discard implements [Batch].
func (r *Rows) Discard(n int) {
	kept := r.offsets[r.parts*n:]
	shift := kept[0]
	for i, offset := range kept {
		r.offsets[i] = offset - shift
	}
	r.Text, r.offsets = append(r.Text[:0], r.Text[shift:]...), r.offsets[:len(kept)]
	r.Carried.Discard(n)
}

// Payload implements [Batch].
func (r *Rows) Payload() Payload { return r.Carried }

// Reach implements [Batch].
func (r *Rows) Reach(start, weight int) int {
	return start + 1 + sort.Search(r.Len()-start-1, func(i int) bool {
		size := r.offsets[r.parts*(start+i+1)] - r.offsets[r.parts*start]
		return ByteWeight*int64(size)+RowWeight*int64(i+1) >= int64(weight)
	})
}

// Compare implements [Batch]. Sort must not have been called on either batch.
func (r *Rows) Compare(i int, batch Batch, j int) int {
	other := batch.(*Rows)
	if r.order.Descending {
		return bytes.Compare(other.Key(j), r.Key(i))
	}
	return bytes.Compare(r.Key(i), other.Key(j))
}

func (r *Rows) keys(dst []string, rows []int) {
	text, dst := raw.String(r.Text), dst[:len(rows)]
	for i, row := range rows {
		from, to := r.keyBounds(row)
		dst[i] = text[from:to]
	}
}

// Sort implements [Batch]. The rows stay where they are until they are encoded
// or printed.
func (r *Rows) Sort() {
	n, plan := r.stored(), engine.Default()
	by := []columns.Column{columns.OfTexts(n, r.keys)}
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
