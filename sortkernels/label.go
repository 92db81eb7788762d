package sortkernels

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
)

// sortByLabels sorts a range of the columns that has few distinct keys. It
// labels each with its slot in a tally, and scatters the payloads by label. The
// keys need not move: they are written afresh from their counts.
func (c *carrier[W]) sortByLabels(from, to int, sample sample[W]) bool {
	keys := c.keys.data[from:to]
	n := len(keys)
	limit := min(n/tallyRepeats, c.rule.Params.TallyMaxValues, countedBuckets/4)
	if sample.values() > limit/2 || sample.dominated() || uint64(n) > math.MaxUint32 || teamSize(c.rule, c.threads, n) > 1 {
		return false
	}
	if sample.distinct() == 2 && c.sortTwoValues(from, to, sample) {
		return true
	}

	c.arena.Limit(defaultOptions.maxScratch)
	c.split.digits = scratch.Resize(c.split.digits, n)
	t, ok := newTally(&c.arena, limit, keys[0])
	if !ok || !t.label(c.split.digits, keys) || !c.sortValues(t.words) {
		return false
	}
	c.split.cursors = scratch.Resize(c.split.cursors, len(t.slots))
	for _, m := range c.movers()[1:] {
		next := from
		for _, key := range t.words {
			slot := t.find(key)
			c.split.cursors[slot], next = next, next+int(t.counts[slot])
		}
		m.scatter(c.rule.kits, from, c.split.digits, c.split.cursors)
		m.restore(from, to)
	}
	for _, key := range t.words {
		count := t.counts[t.find(key)]
		c.leaves.Fill(keys[:count], key)
		keys = keys[count:]
	}
	return true
}

// sortValues sorts distinct keys. It reports false if two tie, as zeros or NaNs can.
func (c *carrier[W]) sortValues(keys []W) bool {
	slices.SortFunc(keys, func(a, b W) int { return cmp.Compare(c.rankOf(a), c.rankOf(b)) })
	for i := 1; i < len(keys); i++ {
		if c.rankOf(keys[i-1]) == c.rankOf(keys[i]) {
			return false
		}
	}
	return true
}

func (c *carrier[W]) rankOf(key W) W { return c.ties.Rank(c.ties.Encode(key)) }

// sortTwoValues is sortByLabels with labels of one bit, which vectors can follow.
func (c *carrier[W]) sortTwoValues(from, to int, sample sample[W]) bool {
	keys := c.keys.data[from:to]
	low, high := c.ties.Decode(sample.least()), c.ties.Decode(sample.greatest())
	c.marks = scratch.Resize(c.marks, (len(keys)+63)/64)
	lows := 0
	for i := 0; i < len(keys); i += cachedWords {
		chunk := keys[i:min(i+cachedWords, len(keys))]
		marks := c.marks[i/64:][:(len(chunk)+63)/64]
		c.leaves.Mark(marks, chunk, low, 0)
		marked := leaf.CountMarks(marks)
		if lows += marked; marked+c.leaves.Count(chunk, high) < len(chunk) {
			return false
		}
	}
	for _, m := range c.movers()[1:] {
		m.sift(c.rule.kits, from, to, c.marks)
	}
	c.leaves.Fill(keys[:lows], low)
	c.leaves.Fill(keys[lows:], high)
	return true
}

// label is count, and also records the slot of each key.
func (t *tally[W]) label(labels []uint16, keys []W) bool {
	for done := 0; ; done++ {
		if done += t.labelAtHome(labels[done:], keys[done:]); done == len(keys) {
			return true
		}
		slot := t.find(keys[done])
		if slot < 0 {
			return false
		}
		labels[done] = uint16(slot)
		t.counts[slot]++
	}
}

//go:noinline
func (t *tally[W]) labelAtHome(labels []uint16, keys []W) int {
	labels, slots, counts, shift := labels[:len(keys)], t.slots, t.counts[:len(t.slots)], t.shift()
	for i, key := range keys {
		home := hashSlot(key, shift)
		if slots[home] != key {
			return i
		}
		labels[i] = uint16(home)
		counts[home]++
	}
	return len(keys)
}
