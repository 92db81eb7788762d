package sortkernels

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
)

// sortBySifting sorts a range of the columns that is mostly one value, or has
// very few, with stable two-way partitions.
func (c *carrier[W]) sortBySifting(from, to int, sample sample[W], passes int) bool {
	switch {
	case sample.dominated():
		value := sample.median()
		rest := c.sift(from, to, value, value)
		c.sort(rest, to, passes-1)
		less := sort.Search(to-rest, func(i int) bool { return c.rankOf(c.keys.data[rest+i]) > value })
		for _, m := range c.movers() {
			m.rotate(from, rest, rest+less)
		}
	case sample.distinct() < c.rule.Params.CountMinValues:
		middle := c.sift(from, to, 0, sample.pivot()-1)
		c.sort(from, middle, passes-1)
		c.sort(middle, to, passes-1)
	default:
		return false
	}
	return true
}

// sift moves the elements that rank from lo to hi to the front of a range, and
// returns where they end.
func (c *carrier[W]) sift(from, to int, lo, hi W) int {
	keys := c.keys.data[from:to]
	c.marks = scratch.Resize(c.marks, (len(keys)+63)/64)
	for i := 0; i < len(keys); i += cachedWords {
		c.leaves.Mark(c.marks[i/64:], c.rankChunk(keys, i), lo, hi-lo)
	}
	for _, m := range c.movers() {
		m.sift(c.rule.kits, from, to, c.marks)
	}
	return from + leaf.CountMarks(c.marks)
}

// rankChunk returns the ranks of as many keys from start on as stay in cache.
func (c *carrier[W]) rankChunk(keys []W, start int) []W {
	ranks := keys[start:min(start+cachedWords, len(keys))]
	if !c.ties.IsIdentity() {
		ranks, _, _ = c.rank(ranks)
	}
	return ranks
}
