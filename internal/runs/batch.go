package runs

import "math"

// An Order says which rows come out, and how.
type Order struct {
	Descending bool
	Unique     bool // only the first of the rows whose keys tie
	Positions  bool // each row's position among all, instead of the row
	Counts     bool // with Unique, each row has the count of those that it ties with
	Top        int64
	HasTop     bool // only the first Top rows
}

// Limit returns the most rows that come out.
func (o Order) Limit() int64 {
	if o.HasTop {
		return o.Top
	}
	return math.MaxInt64
}

// KeepsAll reports whether every row comes out.
func (o Order) KeepsAll() bool { return !o.Unique && !o.HasTop }

// HasPayload reports whether rows carry a [Payload].
func (o Order) HasPayload() bool { return o.Positions || o.Counts }

// A Batch holds rows and their keys, and knows their Order.
//
// The weight of some rows is the bytes of memory that it takes to sort them.
type Batch interface {
	Len() int
	// Size returns the bytes of the rows and their keys.
	Size() int
	// BodySize returns those of the rows as they came, without any keys that were made from them.
	BodySize() int
	Reset()
	// Renew returns an empty batch like this one. It reuses the old one if it can. That may be nil.
	Renew(old Batch) Batch
	// Append appends a range of the rows of a batch, on which Sort has not been called.
	Append(from Batch, start, end int)
	// Discard drops the first n rows. Sort must not have been called.
	Discard(n int)
	// Payload returns that of the rows, in the order in which they are stored.
	Payload() Payload
	// Reach returns the end of the rows from start on that have about some weight. They
	// are at least one. Sort must not have been called.
	Reach(start, weight int) (end int)
	// Compare compares the key of row i with that of row j of a batch.
	Compare(i int, other Batch, j int) int

	// Sort sorts stably. It drops repeats if they are not wanted, and may drop the rows
	// past the limit.
	Sort()
	// Encode appends to a block the sorted rows from start on that fit in about some bytes,
	// or else one row, but none from limit on. It returns where they end.
	Encode(block []byte, start, limit, size int) ([]byte, int)
	// Decode appends the rows of a block, given their number.
	Decode(block []byte, rows int)
}

// The weight of rows of text.
const (
	// ByteWeight is for a byte's copies: as read, as parsed, and in a key or as printed.
	ByteWeight = 3
	// RowWeight is for a row's offsets and position, and the scratch of the sort.
	RowWeight = 56
)

// IsOversized reports whether some bytes are far more than rows of some weight can have.
// Only a very long row makes them so.
func IsOversized(bytes, weight int) bool { return bytes > weight }

// FirstOutOfOrder returns the first row from start on that belongs before the one above it,
// or else the length of the batch. If the order is strict, so does one that ties with it.
func FirstOutOfOrder(b Batch, start int, isStrict bool) int {
	n := b.Len()
	for i := max(start, 1); i < n; i++ {
		if sign := b.Compare(i-1, b, i); sign > 0 || sign == 0 && isStrict {
			return i
		}
	}
	return n
}
