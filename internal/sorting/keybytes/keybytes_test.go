package keybytes

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"testing"
)

// checkOrder checks two values, each followed by another, in both directions and beside nulls.
func checkOrder(t *testing.T, a, b []byte, want int) {
	t.Helper()
	for range 2 {
		got := bytes.Compare(append(bytes.Clone(a), 7), append(bytes.Clone(b), 7))
		if got != want || a[0] == NullFirst || a[0] == NullLast {
			t.Fatalf("%x and %x compare as %d, want %d", a, b, got, want)
		}
		Invert(a)
		Invert(b)
		want = -want
	}
}

func TestBytesCompareAsTheirValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range r.IntN(4) {
			text += []string{"\x00", "\x01", "\x02", "a", "\xff"}[r.IntN(5)]
		}
		return text
	}
	for range 10_000 {
		x, y, a, b := r.Uint64()>>r.IntN(65), r.Uint64()>>r.IntN(65), text(), text()
		checkOrder(t, AppendWord(nil, x), AppendWord(nil, y), cmp.Compare(x, y))
		checkOrder(t, AppendText(nil, a), AppendText(nil, []byte(b)), cmp.Compare(a, b))
	}
}
