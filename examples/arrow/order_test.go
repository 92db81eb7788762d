package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func Example() {
	main()
	// Output:
	// Lima       20 7
	// Lima      7.5 3
	// Lima      7.5 6
	// Oslo       12 5
	// Oslo   (null) 2
	// (null)      3 4
}

// A testField has few values, so that rows tie and later keys matter.
type testField struct {
	dataType arrow.DataType
	values   []string // ascending
}

var testFields = []testField{
	{arrow.BinaryTypes.String, []string{"", "San", "San Francisco", "San Francisco del Mar", "Århus"}},
	{arrow.BinaryTypes.LargeString, []string{"a", "a\x00", "b"}},
	{arrow.PrimitiveTypes.Int32, []string{"-2147483648", "0", "5"}},
	{arrow.PrimitiveTypes.Int64, []string{"-1", "0", "9223372036854775807"}},
	{arrow.PrimitiveTypes.Float64, []string{"-Inf", "-0.5", "2.25"}},
	{arrow.FixedWidthTypes.Timestamp_s, []string{"1600-01-01T00:00:00Z", "2024-02-29T12:00:00Z", "9999-12-31T23:59:59Z"}},
	{arrow.FixedWidthTypes.Boolean, []string{"false", "true"}},
}

const null = -1 // in place of a value's rank

// randomBatch also returns, by field and row, each value's rank among its field's.
func randomBatch(t *testing.T, rows int, r *rand.Rand) (arrow.RecordBatch, map[string][]int) {
	var fields []arrow.Field
	var columns []arrow.Array
	ranks := map[string][]int{}
	for _, f := range testFields {
		name, hasNulls := f.dataType.Name(), r.IntN(2) == 0
		b := array.NewBuilder(memory.DefaultAllocator, f.dataType)
		for range rows {
			rank := r.IntN(len(f.values))
			if hasNulls && r.IntN(4) == 0 {
				rank = null
				b.AppendNull()
			} else if err := b.AppendValueFromString(f.values[rank]); err != nil {
				t.Fatal(err)
			}
			ranks[name] = append(ranks[name], rank)
		}
		fields = append(fields, arrow.Field{Name: name, Type: f.dataType, Nullable: hasNulls})
		columns = append(columns, b.NewArray())
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, int64(rows)), ranks
}

func compareRanks(key sortKey, a, b int) int {
	isReversed := key.descending
	if a == null || b == null {
		isReversed = !key.nullsFirst
	}
	if isReversed {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

func TestSlicesAreOrderedAsByAComparator(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, rows := range []int{0, 1, 9, 100, 3000} {
		for offset := range 11 { // every bit of a bitmap's byte, and into the next
			whole, ranks := randomBatch(t, offset+rows+r.IntN(3), r)
			var keys []sortKey
			for _, f := range r.Perm(len(testFields))[:1+r.IntN(len(testFields))] {
				keys = append(keys, sortKey{whole.ColumnName(f), r.IntN(2) == 0, r.IntN(2) == 0})
			}

			want := make([]int, rows)
			for i := range want {
				want[i] = i
			}
			slices.SortStableFunc(want, func(i, j int) (c int) {
				for _, key := range keys {
					c = cmp.Or(c, compareRanks(key, ranks[key.field][offset+i], ranks[key.field][offset+j]))
				}
				return c
			})

			got, err := argsort(whole.NewSlice(int64(offset), int64(offset+rows)), keys...)
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%d rows from %d by %+v: wrong order, or error %v", rows, offset, keys, err)
			}
		}
	}
}

func TestUnknownFieldsAndTypesAreErrors(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{{Name: "nothing", Type: arrow.Null}}, nil)
	batch := array.NewRecordBatch(schema, []arrow.Array{array.NewNull(1)}, 1)
	for _, field := range []string{"nothing", "absent"} {
		if _, err := argsort(batch, sortKey{field: field}); err == nil {
			t.Errorf("ordered by %q", field)
		}
	}
}
