package sortkernels

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/scratch"
)

// A tally counts the copies of each key in a hash table. It serves few values
// over a wide range, such as floats that hold whole numbers.
type tally[W order.Word] struct {
	slots []tallySlot[W]
	// Every slot starts out holding the first key, so that the loop needs no test
	// for an empty one. Only home is really that key's.
	first W
	home  int
	words []W // of the keys seen; its capacity is the limit
}

type tallySlot[W order.Word] struct {
	key   W
	count uint32
}

const (
	// tallyRepeats is the least keys for each value. It also bounds the time
	// that is lost when there prove to be too many values.
	tallyRepeats = 128
	maxProbes    = 16
)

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
	slots := 1 << bits.Len(uint(4*limit-1))
	if !s.arena.Reset(scratch.Size[tallySlot[W]](slots) + scratch.Size[W](limit)) {
		return false
	}
	t := tally[W]{slots: scratch.Take[tallySlot[W]](&s.arena, slots), first: keys[0], home: hashSlot(keys[0], slots)}
	t.words = scratch.Take[W](&s.arena, limit)[:1:limit]
	t.words[0] = t.first
	for i := range t.slots {
		t.slots[i] = tallySlot[W]{key: t.first}
	}
	if !t.count(keys) {
		return false
	}

	p := newPiece(t.words, code)
	s.encode(&p)
	s.quicksort(p.words, p.lo, p.hi, p.passes)
	for _, word := range p.words {
		key := code.Decode(word)
		count := t.find(key).count
		s.leaves.Fill(keys[:count], key)
		keys = keys[count:]
	}
	return true
}

// hashSlot multiplies by the golden ratio, which spreads evenly spaced keys best.
func hashSlot[W order.Word](key W, slots int) int {
	slot, _ := bits.Mul64(uint64(key)*0x9e3779b97f4a7c15, uint64(slots))
	return int(slot)
}

// count reports false if the keys do not fit.
func (t *tally[W]) count(keys []W) bool {
	for {
		if keys = keys[countAtHome(t.slots, keys):]; len(keys) == 0 {
			return true
		}
		slot := t.find(keys[0])
		if slot == nil {
			return false
		}
		slot.count++
		keys = keys[1:]
	}
}

// countAtHome counts keys up to the first that is not in the slot it hashes to.
//
//go:noinline
func countAtHome[W order.Word](slots []tallySlot[W], keys []W) int {
	for i, key := range keys {
		slot := &slots[hashSlot(key, len(slots))]
		if slot.key != key {
			return i
		}
		slot.count++
	}
	return len(keys)
}

// find returns a key's slot, which it claims if need be, or nil if it cannot.
func (t *tally[W]) find(key W) *tallySlot[W] {
	for probe := range maxProbes {
		i := (hashSlot(key, len(t.slots)) + probe) & (len(t.slots) - 1)
		slot := &t.slots[i]
		if slot.key == t.first && i != t.home {
			if len(t.words) == cap(t.words) {
				return nil
			}
			slot.key, t.words = key, append(t.words, key)
		}
		if slot.key == key {
			return slot
		}
	}
	return nil
}
