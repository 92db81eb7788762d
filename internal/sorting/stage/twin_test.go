package stage

import (
	"slices"
	"testing"
)

// By the zero-one principle, a network that sorts all words of 0 and 1 sorts all.
func TestTwinNetworksSortEveryInput(t *testing.T) {
	for n := 1; n < 15; n++ {
		for pattern := range 1 << n {
			words := make([]uint8, n)
			for i := range words {
				words[i] = uint8(pattern >> i & 1)
			}
			if Twins[uint8]().Networks[NetworkIndex(n)](words, words, 0, 0, 0); !slices.IsSorted(words) {
				t.Fatalf("the network for %d words leaves %v", n, words)
			}
		}
	}
}
