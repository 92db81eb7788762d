package sortkernels

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A tally counts the copies of each key in a hash table. It serves few values
// over a wide range, such as floats that hold whole numbers.
type tally[W order.Word] struct {
	// Every slot starts out holding the first key, so that the loop needs no test
	// for an empty one. Only home is really that key's.
	slots  []W
	counts []uint32
	first  W
	home   int
	words  []W // of the keys seen; its capacity is the limit
}

const (
	// tallyRepeats is the least keys for each value. It also bounds the time
	// that is lost when there prove to be too many values.
	tallyRepeats = 128
	maxProbes    = 16
)

// newTally returns a tally for up to limit values, if the arena has room.
func newTally[W order.Word](arena *scratch.Arena, limit int, first W) (t tally[W], ok bool) {
	slots := 1 << bits.Len(uint(4*limit-1))
	if !arena.Reset(scratch.Size[W](slots) + scratch.Size[uint32](slots) + scratch.Size[W](limit)) {
		return t, false
	}
	t = tally[W]{slots: scratch.Take[W](arena, slots), counts: scratch.Take[uint32](arena, slots), first: first}
	t.home, t.words = t.hash(first), scratch.Take[W](arena, limit)[:1:limit]
	t.words[0] = first
	for i := range t.slots {
		t.slots[i], t.counts[i] = first, 0
	}
	return t, true
}

// sortByTally sorts keys if they have few distinct values.
func (s *sorter[W]) sortByTally(keys []W, code order.Code[W]) bool {
	n := len(keys)
	if n < max(s.params.SampleMinKeys, 8*tallyRepeats) || uint64(n) > math.MaxUint32 {
		return false
	}
	sample := s.sampler.draw(s.leaves, keys, code)
	values, limit := sample.values(), min(s.params.TallyMaxValues, n/tallyRepeats)
	switch {
	case sample.dominated():
		return false
	case values <= s.params.CompareMaxValues:
		return s.tallyByComparing(keys, code, slices.Compact(sample))
	case values < s.params.TallyMinValues || values > limit || s.countable(sample.least(), sample.greatest(), n/4):
		return false
	default:
		return s.tallyByHashing(keys, code, limit)
	}
}

// tallyByComparing counts the copies of each of a few sorted words in turn, and
// gives up as soon as there are other keys.
func (s *sorter[W]) tallyByComparing(keys []W, code order.Code[W], words []W) bool {
	var counts [maxSample]int
	s.leaves.Decode(words, code)
	for chunk := range slices.Chunk(keys, 2*cachedWords) {
		unseen := len(chunk)
		for i, key := range words {
			copies := s.leaves.Count(chunk, key)
			counts[i], unseen = counts[i]+copies, unseen-copies
		}
		if unseen > 0 {
			return false
		}
	}
	for i, key := range words {
		s.leaves.Fill(keys[:counts[i]], key)
		keys = keys[counts[i]:]
	}
	return true
}

func (s *sorter[W]) tallyByHashing(keys []W, code order.Code[W], limit int) bool {
	t, ok := newTally(&s.arena, limit, keys[0])
	if !ok || !t.count(keys) {
		return false
	}

	p := newPiece(t.words, code)
	s.encode(&p)
	s.quicksort(p.words, p.lo, p.hi, p.passes)
	for _, word := range p.words {
		key := code.Decode(word)
		count := t.counts[t.find(key)]
		s.leaves.Fill(keys[:count], key)
		keys = keys[count:]
	}
	return true
}

// hashSlot multiplies by the golden ratio, which spreads evenly spaced keys best.
func hashSlot[W order.Word](key W, shift int) int {
	return int(uint64(key) * 0x9e3779b97f4a7c15 >> (shift & 63))
}

func (t *tally[W]) shift() int     { return bits.LeadingZeros64(uint64(len(t.slots) - 1)) }
func (t *tally[W]) hash(key W) int { return hashSlot(key, t.shift()) }

// count reports false if the keys do not fit.
func (t *tally[W]) count(keys []W) bool {
	for {
		if keys = keys[t.countAtHome(keys):]; len(keys) == 0 {
			return true
		}
		slot := t.find(keys[0])
		if slot < 0 {
			return false
		}
		t.counts[slot]++
		keys = keys[1:]
	}
}

// countAtHome counts keys up to the first that is not in the slot it hashes to.
//
//go:noinline
func (t *tally[W]) countAtHome(keys []W) int {
	slots, counts, shift := t.slots, t.counts[:len(t.slots)], t.shift()
	for i, key := range keys {
		home := hashSlot(key, shift)
		if slots[home] != key {
			return i
		}
		counts[home]++
	}
	return len(keys)
}

// find returns a key's slot, which it claims if need be, or -1 if it cannot.
func (t *tally[W]) find(key W) int {
	for probe := range maxProbes {
		i := (t.hash(key) + probe) & (len(t.slots) - 1)
		if t.slots[i] == t.first && i != t.home {
			if len(t.words) == cap(t.words) {
				return -1
			}
			t.slots[i], t.words = key, append(t.words, key)
		}
		if t.slots[i] == key {
			return i
		}
	}
	return -1
}
