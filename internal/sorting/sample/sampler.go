// Package sample looks at a few keys to choose the next pass over many. A wrong
// guess costs time, never the result.
package sample

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The sizes of a first sample. The least tells repeats from none, and the most
// fits one sorting network.
const (
	MinSize = 32
	MaxSize = 128
)

// A Sampler draws keys at random.
type Sampler[W order.Word] struct {
	buffer [MaxSize + MaxSize/2]W // a sample, and room to sort it
	digits [MaxSize]uint16
	state  generator[W]
}

// Seed sets the state of the generator. A sort whose result does not depend on its
// samples takes a random seed, so that no input can be made to mislead it.
func (s *Sampler[W]) Seed(seed uint64) { s.state = generator[W](seed) }

// Below returns a number from 0 to n-1.
func (s *Sampler[W]) Below(n int) int {
	s.state = s.state.next()
	return s.state.below(n)
}

// A generator is Knuth's MMIX, whose high bits are good enough to break up any pattern
// that is not aimed at it. It is generic only so that importers can inline it.
type generator[W order.Word] uint64

func (g generator[W]) next() generator[W] { return g*6364136223846793005 + 1442695040888963407 }

func (g generator[W]) below(n int) int {
	i, _ := bits.Mul64(uint64(g), uint64(n))
	return int(i)
}

// Size returns the size of the first sample of n keys: about one in 512.
func Size(n int) int { return min(max(1<<bits.Len(uint(n>>9)), MinSize), MaxSize) }

// Pays reports whether the next pass over keys is worth choosing from a sample. That is
// so from a given size, and well below it if there seem to be only a few values.
func Pays[W order.Word](keys []W, minKeys int) bool {
	const leastKeys = 6 * MinSize
	if n := len(keys); n >= minKeys || n < leastKeys {
		return n >= minKeys
	}
	_, hasCommonKey := Common(keys)
	return hasCommonKey
}

// Pick fills dst with one key from each of as many equal stretches of keys.
func (s *Sampler[W]) Pick(dst, keys []W) {
	step, state := len(keys)/len(dst), s.state
	for i := range dst {
		state = state.next()
		dst[i] = keys[i*step+state.below(step)]
	}
	s.state = state
}

// Draw returns a sample of the words that at least MinSize keys encode to. It is
// valid until the next call.
func (s *Sampler[W]) Draw(stages *stage.Table[W], keys []W, code order.Code[W]) Sample[W] {
	return s.drawInto(s.buffer[:Size(len(keys))], s.buffer[MaxSize:], stages, keys, code)
}

// DrawFew is Draw for a piece whose time a usual sample would add much to.
func (s *Sampler[W]) DrawFew(stages *stage.Table[W], keys []W, code order.Code[W]) Sample[W] {
	return s.drawInto(s.buffer[:MinSize/2], s.buffer[MaxSize:], stages, keys, code)
}

// DrawForTally is Draw. But if there seem to be no more than so many values, and some
// may have been missed, it draws the largest sample.
func (s *Sampler[W]) DrawForTally(stages *stage.Table[W], keys []W, code order.Code[W], values int) Sample[W] {
	const (
		keysPerDraw   = 12 // keeps that to about a fifth of the time of a tally
		drawsPerValue = 4  // miss few
	)
	drawn := s.Draw(stages, keys, code)
	if len(drawn) == MaxSize || len(keys) < keysPerDraw*MaxSize || drawn.Values() > values || drawsPerValue*drawn.Distinct() <= len(drawn) {
		return drawn
	}
	return s.drawInto(s.buffer[:MaxSize], s.buffer[MaxSize:], stages, keys, code)
}

func (s *Sampler[W]) drawInto(dst, spare []W, stages *stage.Table[W], keys []W, code order.Code[W]) Sample[W] {
	s.Pick(dst, keys)
	if !code.IsIdentity() {
		stages.Encode(dst, dst, code)
	}
	merge.Sort(stages, dst, spare)
	return dst
}
