package extsort

import (
	"bytes"
	"cmp"
	"math"
	"testing"
)

// checkField compares all pairs of values, each followed by a field that says the opposite.
func checkField[T cmp.Ordered](t *testing.T, appendField func([]byte, T, Direction) []byte, values ...T) {
	t.Helper()
	for d, sign := range map[Direction]int{Ascending: 1, Descending: -1} {
		for _, a := range values {
			field := appendField([]byte("before"), a, d)
			if bytes.Compare(AppendNull([]byte("before"), Ascending), field) >= 0 || bytes.Compare(AppendNull([]byte("before"), Descending), field) <= 0 {
				t.Errorf("the nulls are not on either side of %v", a)
			}
			for _, b := range values {
				keyA, keyB := AppendNull(bytes.Clone(field), Descending), AppendNull(appendField([]byte("before"), b, d), Ascending)
				if got, want := bytes.Compare(keyA, keyB), cmp.Or(sign*cmp.Compare(a, b), 1); got != want {
					t.Errorf("%v against %v in direction %d gives %d, want %d", a, b, d, got, want)
				}
			}
		}
	}
}

func TestFieldsHaveTheOrderOfTheirValues(t *testing.T) {
	checkField(t, AppendNumber[int64], math.MinInt64, -256, -1, 0, 1, 255, 256, math.MaxInt64)
	checkField(t, AppendNumber[int8], -128, -1, 0, 127)
	checkField(t, AppendNumber[uint64], 0, 1, 255, 256, math.MaxUint64)
	checkField(t, AppendNumber[float64], math.NaN(), -math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 5e-324, 1.5, math.Inf(1))
	checkField(t, AppendNumber[float32], float32(math.NaN()), -1, 0, 1e-45, 2)
	checkField(t, AppendString[string], "", "\x00", "\x00\x00", "\x01", "\x02", "a", "a\x00", "ab", "\xff", "\xff\xff")
}
