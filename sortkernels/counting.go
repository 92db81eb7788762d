package sortkernels

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/scratch"
)

// countable reports whether the range from lo to hi is narrow enough to count n
// words in, and their number small enough for the counters.
func (s *sorter[W]) countable(lo, hi W, n int) bool {
	return uint64(hi-lo) < uint64(min(s.params.CountMaxRange, n/s.params.CountMinRepeats)) && uint64(n) <= math.MaxUint32
}

// sortByCounting sorts a piece whose range is narrow.
func (s *sorter[W]) sortByCounting(p *piece[W], sample sample[W]) bool {
	n := len(p.words)
	if !s.countable(sample.least(), sample.greatest(), n) || sample.values() < s.params.CountMinValues {
		return false
	}
	s.tighten(p)
	values := int(p.hi-p.lo) + 1
	if !s.countable(p.lo, p.hi, n) || !s.arena.Reset(scratch.Size[uint32](values), s.maxScratch) {
		return false
	}
	counts := scratch.Take[uint32](&s.arena, values)
	clear(counts)
	countWords(counts, p.words, p.lo)

	words := p.words
	for i, count := range counts {
		key := p.applied.Decode(p.lo + W(i))
		if count <= 8 && len(words) >= 8 {
			// Writing too many is cheaper than a loop of unpredictable length.
			w := words[:8]
			w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7] = key, key, key, key, key, key, key, key
		} else {
			s.leaves.Fill(words[:count], key)
		}
		words = words[count:]
	}
	return true
}

func countWords[W order.Word](counts []uint32, words []W, lo W) {
	i := 0
	for ; i+4 <= len(words); i += 4 {
		w := words[i : i+4 : i+4]
		counts[w[0]-lo]++
		counts[w[1]-lo]++
		counts[w[2]-lo]++
		counts[w[3]-lo]++
	}
	for _, word := range words[i:] {
		counts[word-lo]++
	}
}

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
	limit := min(s.params.TallyMaxValues, n/tallyRepeats)
	if limit < s.params.TallyMinValues || uint64(n) > math.MaxUint32 {
		return false
	}
	sample := s.sampler.draw(s.leaves, keys, code)
	values := sample.values()
	if values < s.params.TallyMinValues || values > limit || s.countable(sample.least(), sample.greatest(), n/4) {
		return false
	}
	slots := 1 << bits.Len(uint(4*limit-1))
	if !s.arena.Reset(scratch.Size[tallySlot[W]](slots)+scratch.Size[W](limit), s.maxScratch) {
		return false
	}
	t := tally[W]{slots: scratch.Take[tallySlot[W]](&s.arena, slots), first: keys[0], home: hashSlot(keys[0], slots)}
	t.words = append(scratch.Take[W](&s.arena, limit)[:0:limit], t.first)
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
