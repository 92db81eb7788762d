package countingsort

import (
	"slices"
	"testing"
)

// No test has the 2^32 keys that make the sums wide.
func TestClipOfWideSums(t *testing.T) {
	counts := make([]uint32, 5)
	clip(counts, []uint64{1 << 40, 5, 0, 1 << 33, 9}, 1<<40-2, 10)
	if want := []uint32{2, 5, 0, 3, 0}; !slices.Equal(counts, want) {
		t.Errorf("got %v, want %v", counts, want)
	}
}
