package main

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lanesort/lanesort/orderby"
)

// A sortKey is one term of an ORDER BY.
type sortKey struct {
	field      string
	descending bool
	nullsFirst bool
}

// argsort returns the numbers of a batch's rows in order. Rows that tie keep theirs.
func argsort(batch arrow.RecordBatch, keys ...sortKey) ([]int, error) {
	if batch.NumRows() == 0 {
		return nil, nil // an empty array need not have even its one offset
	}
	by := make([]orderby.Column, len(keys))
	for i, key := range keys {
		fields := batch.Schema().FieldIndices(key.field)
		if len(fields) != 1 {
			return nil, fmt.Errorf("%d fields are named %q; want one", len(fields), key.field)
		}
		var err error
		if by[i], err = key.column(batch.Column(fields[0])); err != nil {
			return nil, fmt.Errorf("field %q: %w", key.field, err)
		}
	}
	return orderby.Argsort(by), nil
}

// column reads a's buffers where they are, so a must outlive it.
func (k sortKey) column(a arrow.Array) (orderby.Column, error) {
	column, err := valuesOf(a)
	if err != nil {
		return column, err
	}
	if k.descending {
		column = column.Descending()
	}
	// A slice of an array shares the whole bitmap, and may start within a byte.
	if k.nullsFirst {
		return column.ArrowNullsFirst(a.NullBitmapBytes(), a.Data().Offset()), nil
	}
	return column.ArrowNullsLast(a.NullBitmapBytes(), a.Data().Offset()), nil
}

// valuesOf knows a few types. The other numbers and times go the same way.
func valuesOf(a arrow.Array) (orderby.Column, error) {
	switch a := a.(type) {
	case *array.Int32:
		return orderby.Numbers(a.Int32Values()), nil
	case *array.Int64:
		return orderby.Numbers(a.Int64Values()), nil
	case *array.Float64:
		return orderby.Numbers(a.Float64Values()), nil
	case *array.Timestamp:
		return orderby.Numbers(a.TimestampValues()), nil
	case *array.Boolean:
		return orderby.ArrowBools(buffer(a, bitsBuffer), a.Data().Offset(), a.Len()), nil
	case *array.String:
		// Not ValueBytes, which drops the bytes before a slice: the offsets count those.
		return orderby.ArrowStrings(a.ValueOffsets(), buffer(a, textBuffer)), nil
	case *array.LargeString:
		return orderby.ArrowStrings(a.ValueOffsets(), buffer(a, textBuffer)), nil
	default:
		return orderby.Column{}, fmt.Errorf("cannot order by %s", a.DataType())
	}
}

// Arrow's format fixes the places of an array's buffers. The first is the validity bitmap.
const (
	bitsBuffer = 1 // of bools
	textBuffer = 2 // of strings, after their offsets
)

// buffer allows for Arrow leaving out a buffer that would be empty.
func buffer(a arrow.Array, place int) []byte {
	if b := a.Data().Buffers()[place]; b != nil {
		return b.Bytes()
	}
	return nil
}
