// Package texts makes the strings that sorts of strings get wrong.
package texts

import (
	"math/rand/v2"
	"strings"
)

// A Pattern makes n strings.
type Pattern func(r *rand.Rand, n int) []string

// Patterns are all of them, by name.
var Patterns = map[string]Pattern{
	"any bytes":           drawn(func(r *rand.Rand) string { return over(r, allBytes(), r.IntN(20)) }),
	"bytes like padding":  drawn(func(r *rand.Rand) string { return over(r, "\x00\x00\x01\x07\x08 \xff", r.IntN(24)) }),
	"only zero bytes":     drawn(func(r *rand.Rand) string { return strings.Repeat("\x00", r.IntN(40)) }),
	"two letters":         drawn(func(r *rand.Rand) string { return over(r, "ab", r.IntN(30)) }),
	"empty or nearly":     drawn(func(r *rand.Rand) string { return over(r, " \x00", r.IntN(2)) }),
	"all equal":           drawn(func(*rand.Rand) string { return strings.Repeat("equal", 5) }),
	"one late difference": drawn(func(r *rand.Rand) string { return withOneChange(r, strings.Repeat("m", 400)) }),
	"paths": drawn(func(r *rand.Rand) string {
		var path strings.Builder
		for range r.IntN(7) {
			path.WriteString("/" + strings.Repeat(over(r, "aab", 1), 1+r.IntN(2)*9))
		}
		return path.String()
	}),
	"prefixes of one string": func(r *rand.Rand, n int) []string {
		whole := over(r, "\x00ab", n)
		return drawn(func(r *rand.Rand) string { return whole[:r.IntN(n+1)] })(r, n)
	},
	"a vocabulary": func(r *rand.Rand, n int) []string {
		// A few are common, and some differ only after more bytes than a hash reads.
		values := drawn(func(r *rand.Rand) string {
			return strings.Repeat("m", r.IntN(8)/7*300) + over(r, "\x00ab\xff", r.IntN(12))
		})(r, 1+n/8)
		return drawn(func(r *rand.Rand) string { return strings.Clone(values[r.IntN(1+(len(values)-1)>>r.IntN(12))]) })(r, n)
	},
	"a few long ones": func(r *rand.Rand, n int) []string {
		// They share about as much as one round can pass.
		const shared = 1<<15 - 1
		values := drawn(func(r *rand.Rand) string {
			return strings.Repeat("m", shared-8+r.IntN(16)) + over(r, "\x00amz", r.IntN(9))
		})(r, 20)
		return drawn(func(r *rand.Rand) string { return values[r.IntN(len(values))] })(r, n)
	},
}

func drawn(one func(*rand.Rand) string) Pattern {
	return func(r *rand.Rand, n int) []string {
		texts := make([]string, n)
		for i := range texts {
			texts[i] = one(r)
		}
		return texts
	}
}

func over(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func allBytes() string {
	var all [256]byte
	for i := range all {
		all[i] = byte(i)
	}
	return string(all[:])
}

func withOneChange(r *rand.Rand, text string) string {
	i := r.IntN(len(text))
	return text[:i] + over(r, "amz", 1) + text[i+1:]
}
