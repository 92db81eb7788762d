package splitters

import (
	"math"
	"math/rand/v2"
)

// sampleKeys is the most that the ranks gather in a round, unless they seek very many
// cuts. Every rank sorts them, which takes about as long as a dozen messages.
const sampleKeys = 1 << 13

// A Sample is some keys of every rank. All ranks have the same.
type Sample[K Key] struct {
	keys   []K   // by rank, and then by position
	starts []int // of each rank's keys, and then their number
	own    []int // the positions of the caller's
}

// ReadSample returns the sample to which each rank gave a block. The caller's has the
// keys at the given positions.
func (r *Run[K]) ReadSample(blocks [][]byte, own []int) Sample[K] {
	s := Sample[K]{own: own, starts: make([]int, len(blocks)+1)}
	for rank, block := range blocks {
		s.keys = r.decode(s.keys, block)
		s.starts[rank+1] = len(s.keys)
	}
	return s
}

// FirstPositions returns which of its n keys a rank should give to the first sample,
// before it knows of the others': the two at its ends, and some evenly spaced.
func FirstPositions(n, rank, size int) []int {
	if n == 0 {
		return nil
	}
	// A key of this sample costs a search, and so about four of those that are left
	// between two of it. The square root balances the two.
	const least = 4
	wanted := max(min(int(math.Sqrt(float64(n)))/2, sampleKeys/size), least)
	positions := appendSpaced(append(make([]int, 0, 2*wanted+2), 0), 1, n-1, max(n/wanted, 1), rand.NewPCG(uint64(rank), 0))
	if n > 1 {
		positions = append(positions, n-1)
	}
	return positions
}

// appendSpaced appends positions of a range that are a stride apart. The first looks
// random, or ranks with like keys would all offer the same quantiles.
func appendSpaced(positions []int, from, to, stride int, random *rand.PCG) []int {
	for i := from + int(random.Uint64()%uint64(stride)); i < to; i += stride {
		positions = append(positions, i)
	}
	return positions
}

// NearlyInPlace reports whether a first sample shows most keys of each rank to precede
// most of the next rank's.
func (s *Sample[K]) NearlyInPlace() bool {
	var before K
	for rank := range len(s.starts) - 1 {
		keys := s.keys[s.starts[rank]:s.starts[rank+1]]
		if len(keys) == 0 {
			continue
		}
		strays := (len(keys) + 1) / 3 // at either end
		if keys[strays] < before {
			return false
		}
		before = keys[len(keys)-1-strays]
	}
	return true
}
