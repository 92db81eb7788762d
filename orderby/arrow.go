package orderby

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/sorting/columns"
)

// ArrowStrings is [Strings] of the buffers of an Arrow string or binary array: row i is
// data[offsets[i]:offsets[i+1]]. It panics if the offsets decrease or leave data.
func ArrowStrings[O ~int32 | ~int64](offsets []O, data []byte) Column {
	var before O
	for i, offset := range offsets {
		if offset < before || int64(offset) > int64(len(data)) {
			panic(fmt.Sprintf("orderby: offsets[%d] is %d, which is not from %d to %d", i, offset, before, len(data)))
		}
		before = offset
	}
	return columnOf(columns.OfOffsets(offsets, data))
}

// ArrowBools is [Bools] of an Arrow bitmap: row i is bit offset+i, counted from the
// lowest bit of the first byte. It panics if the bitmap lacks any of those.
func ArrowBools(bitmap []byte, offset, rows int) Column {
	return columnOf(columns.OfWords("bools", rows, bitWords(bitmap, offset, rows)))
}

// ArrowNullsFirst is [Column.NullsFirst] for a validity bitmap, which is read as by
// [ArrowBools]. An empty bitmap means no nulls.
func (c Column) ArrowNullsFirst(bitmap []byte, offset int) Column {
	return c.withNulls(c.validBits(bitmap, offset), columns.NullsFirst)
}

// ArrowNullsLast is like [Column.ArrowNullsFirst], but nulls follow all other keys.
func (c Column) ArrowNullsLast(bitmap []byte, offset int) Column {
	return c.withNulls(c.validBits(bitmap, offset), columns.NullsLast)
}

func (c Column) validBits(bitmap []byte, offset int) columns.Words {
	if len(bitmap) == 0 {
		return nil
	}
	return bitWords(bitmap, offset, c.view().Rows)
}

func bitWords(bitmap []byte, offset, n int) columns.Words {
	if offset < 0 || n < 0 || uint64(offset)+uint64(n) > 8*uint64(len(bitmap)) {
		panic(fmt.Sprintf("orderby: a bitmap of %d bytes does not hold %d rows from bit %d on", len(bitmap), n, offset))
	}
	return func(dst []uint64, rows []int) {
		for i, row := range rows {
			bit := uint(offset) + uint(row)
			dst[i] = uint64(bitmap[bit/8] >> (bit % 8) & 1)
		}
	}
}
