package scalar

import (
	"fmt"
	"math/bits"
	"testing"
)

func TestLayoutOf(t *testing.T) {
	type celsius float64
	type point struct{ X, Y float32 }
	type particle struct {
		ID       int32
		At       point
		Mass     float32
		IsFrozen bool
	}
	digests := map[uint64]string{}
	for _, test := range []struct {
		got  *Layout
		want string
	}{
		{LayoutOf[celsius](), "float64"},
		{LayoutOf[[1]float64](), "float64"},
		{LayoutOf[int](), fmt.Sprint("int", bits.UintSize)},
		{LayoutOf[uint64](), "uint64"},
		{LayoutOf[point](), "[2]float32"},
		{LayoutOf[[3]point](), "[6]float32"},
		{LayoutOf[[2]particle](), "[2]{int32, [3]float32, bool}"},
		{LayoutOf[struct{}](), "{}"},
	} {
		earlier, isRepeat := digests[test.got.Digest]
		if test.got.Text != test.want || isRepeat && earlier != test.want {
			t.Errorf("got %q with the digest of %q, want %q", test.got.Text, earlier, test.want)
		}
		digests[test.got.Digest] = test.want
	}
}
