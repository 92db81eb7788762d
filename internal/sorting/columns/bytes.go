package columns

import (
	"encoding/binary"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// load64 returns the first 8 bytes of a text, the first one highest.
func load64(text string) uint64 { return binary.BigEndian.Uint64([]byte(text[:8])) }

func load32(text string) uint64 { return uint64(binary.BigEndian.Uint32([]byte(text[:4]))) }

// head returns up to the first 8 bytes of a text, padded with zeros, and reads none past
// its end. Its loads overlap, since a branch on the exact length would be a coin toss.
func head(text string) uint64 {
	n := min(len(text), 8)
	switch {
	case n >= 4:
		return load32(text)<<32 | load32(text[n-4:])<<((64-8*n)&63)
	case n > 0:
		return uint64(text[0])<<56 | uint64(text[n/2])<<((56-8*(n/2))&63) | uint64(text[n-1])<<((64-8*n)&63)
	default:
		return 0
	}
}

// commonPrefix returns how many of their first bytes a and b share.
func commonPrefix(a, b string) int {
	n := min(len(a), len(b))
	if n < 8 {
		return min(bits.LeadingZeros64(head(a[:n])^head(b[:n]))/8, n)
	}
	if raw.SameStart(a, b) {
		return n
	}
	// From here on the runtime's vector comparison is worth a call.
	const longPrefix, block = 64, 128
	i := 0
	for ; i < n-8; i += 8 {
		if difference := load64(a[i:]) ^ load64(b[i:]); difference != 0 {
			return i + bits.LeadingZeros64(difference)/8
		}
		if i == longPrefix {
			for i+block < n-8 && a[i:i+block] == b[i:i+block] {
				i += block
			}
			i = max(i-8, longPrefix)
		}
	}
	return n - 8 + bits.LeadingZeros64(load64(a[n-8:])^load64(b[n-8:]))/8
}
