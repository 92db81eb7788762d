package stage

import (
	"slices"
	"testing"
)

// By the zero-one principle, a network that sorts all words of 0 and 1 sorts all.
func TestTwinNetworksSortEveryInput(t *testing.T) {
	for n := range 15 {
		for pattern := range 1 << n {
			words := make([]uint8, n)
			for i := range words {
				words[i] = uint8(pattern >> i & 1)
			}
			if network(words, words, 0); !slices.IsSorted(words) {
				t.Fatalf("the network for %d words leaves %v", n, words)
			}
		}
	}
}
