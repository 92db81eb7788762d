package workload

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// Distributions that only strings have.
const (
	KiBPrefix Distribution = "prefix-1k" // random, after 1,024 bytes that all share
	Nested    Distribution = "nested"    // each a prefix of the next, shuffled; n of them take n²/2 bytes
)

// StringPatterns lists the distributions that [FillStrings] takes: those on which a
// sort by comparisons is at its best, or one by bytes at its worst.
var StringPatterns = []Distribution{Uniform, Sorted, Reversed, OneSwap, AllEqual, FewDistinct, KiBPrefix, Nested}

// FillStrings fills keys from one of [StringPatterns], laid out by [Pack]. A uniform
// string is 4 to 20 random letters.
func FillStrings(keys []string, d Distribution, r *rand.Rand) {
	draw := stringDrawer(d, len(keys), r)
	for i := range keys {
		keys[i] = draw()
	}
	switch d {
	case Sorted:
		slices.Sort(keys)
	case Reversed:
		slices.Sort(keys)
		slices.Reverse(keys)
	case OneSwap:
		slices.Sort(keys)
		if len(keys) > 1 {
			i := r.IntN(len(keys) - 1)
			keys[i], keys[i+1] = keys[i+1], keys[i]
		}
	case Nested:
		Shuffle(keys, r)
	}
	Pack(keys)
}

func stringDrawer(d Distribution, n int, r *rand.Rand) func() string {
	random := func() string { return letters(4, 20, r) }
	oneOf := func(values []string) func() string {
		return func() string { return values[r.IntN(len(values))] }
	}
	switch d {
	case AllEqual:
		return oneOf(generate(1, random))
	case FewDistinct:
		return oneOf(generate(few, random)) // few enough to repeat among eight keys
	case KiBPrefix:
		prefix := strings.Repeat(letters(16, 16, r), 1024/16)
		return func() string { return prefix + random() }
	case Nested:
		longest, length := letters(n, n, r), 0
		return func() string {
			length++
			return longest[:length]
		}
	default:
		return random
	}
}
