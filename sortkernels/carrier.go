package sortkernels

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A carrier is the state of one thread of a carrying sort.
//
// It packs the leading bits of each key and its position into one word, and has
// a sorter sort the words. The position makes that stable, and tells where to
// fetch the key and its payloads from.
type carrier[W order.Word] struct {
	job[W]
	kit     *kit[W]
	leaves  *leaf.Set[W]
	threads int
	sampler sampler[W]

	keyColumn column[W]
	helpers   []*carrier[W] // kept here, so that only one of a team grows the large buffers
	ranks     []W
	words     []uint64
	marks     []uint64
	arena     scratch.Arena
	split     splitScratch
}

// A job is what the threads of a carrying sort share.
type job[W order.Word] struct {
	rule    *rule
	ties    order.Ties[W]
	keys    *column[W]
	columns [3]mover // the keys first
	width   int      // how many columns there are
}

func (j *job[W]) movers() []mover { return j.columns[:j.width] }

func (c *carrier[W]) release() {
	c.job, c.keyColumn.data = job[W]{}, nil
	for _, helper := range c.helpers {
		helper.job = job[W]{}
	}
	c.kit.carriers.Put(c)
}

// team returns n carriers for c's job, each for one thread.
func (c *carrier[W]) team(n int) []*carrier[W] {
	for len(c.helpers) < n {
		c.helpers = append(c.helpers, &carrier[W]{leaves: c.leaves, threads: 1})
	}
	for _, helper := range c.helpers[:n] {
		helper.job = c.job
	}
	return c.helpers[:n]
}

func carryWords[W order.Word](p *plan, keys []W, code order.Code[W], positions []int, payloads [2]mover) {
	r := p.rule(raw.Size[W](), true, len(keys))
	kit := kitOf[W](r.kits)
	c := kit.carriers.Get()
	c.job, c.kit, c.leaves, c.threads = job[W]{rule: r, ties: directed(p, code).Ties()}, kit, kit.leaves, p.threads
	defer c.release()
	c.sampler.restart()
	if positions != nil {
		raw.AnnounceRead(keys)
		raw.AnnounceWrite(positions)
		c.argsort(positions, keys)
		return
	}
	raw.AnnounceWrite(keys)
	if c.leaves.SortedPrefix(keys, c.ties.Code) == len(keys) {
		return
	}
	c.keyColumn.data = keys
	c.keys, c.columns, c.width = &c.keyColumn, [...]mover{&c.keyColumn, payloads[0], payloads[1]}, 2
	if payloads[1] != nil {
		c.width++
	}
	if c.leaves.SortedPrefix(keys, c.ties.Reversed()) == len(keys) {
		c.reverse()
		return
	}
	for _, m := range c.movers() {
		m.reserve()
	}
	c.sort(0, len(keys), maxPasses)
}

// maxPasses bounds the sifts and splits that badly skewed keys can draw.
const maxPasses = 5

// reverse sorts keys that are in reverse order, and keeps ties as they were.
func (c *carrier[W]) reverse() {
	keys := c.keys.data
	for _, m := range c.movers() {
		m.reverse(0, len(keys))
	}
	ranks, _, _ := c.rank(keys)
	eachTie(c.leaves, ranks, ^W(0), func(from, to int) {
		for _, m := range c.movers() {
			m.reverse(from, to)
		}
	})
}

// eachTie calls f for each run of two or more words that agree under mask.
func eachTie[W order.Word](leaves *leaf.Set[W], words []W, mask W, f func(from, to int)) {
	for from := 0; ; {
		to := from + leaves.FindTie(words[from:], mask)
		if to == len(words) {
			return
		}
		from = to - 1
		for to < len(words) && (words[to]^words[from])&mask == 0 {
			to++
		}
		f(from, to)
		from = to
	}
}

// rank returns words that compare and tie as keys do, and their bounds. They
// are valid until the next call, and may be keys itself.
func (c *carrier[W]) rank(keys []W) (ranks []W, lo, hi W) {
	t := &c.ties
	if t.IsIdentity() {
		lo, hi = c.leaves.Bounds(keys)
		return keys, lo, hi
	}
	c.ranks = scratch.Resize(c.ranks, len(keys))
	lo, hi = c.leaves.Encode(c.ranks, keys, t.Code)
	if t.IsFloat() && (lo < t.Min || hi > t.Max || lo <= t.Zero && t.Zero <= hi) {
		c.leaves.Tie(c.ranks, t)
	}
	return c.ranks, t.Rank(lo), t.Rank(hi)
}

// draw returns a sample of the ranks of keys.
func (c *carrier[W]) draw(keys []W) sample[W] {
	picked := c.sampler.pick(keys)
	ranks, _, _ := c.rank(picked)
	copy(picked, ranks)
	return newSample(c.leaves, picked)
}

// sort sorts a range of the columns, in at most the given number of passes
// before it packs them.
func (c *carrier[W]) sort(from, to, passes int) {
	keys := c.keys.data[from:to]
	if c.leaves.SortedPrefix(keys, c.ties.Code) == len(keys) {
		return
	}
	if passes > 0 && len(keys) >= c.rule.Params.SampleMinKeys {
		sample := c.draw(keys)
		if c.sortByLabels(from, to, sample) || c.sortBySifting(from, to, sample, passes) || c.sortBySplitting(from, to, sample, passes) {
			return
		}
	}
	for _, m := range c.movers() {
		m.stash(from, to)
	}
	c.sortFromSpare(from, to)
}

// sortFromSpare sorts a range of the columns' spares into their data.
func (c *carrier[W]) sortFromSpare(from, to int) {
	keys := c.keys.spare[from:to]
	c.words = scratch.Resize(c.words, len(keys))
	mask := c.order(c.words, keys)
	for _, m := range c.movers() {
		m.gather(from, c.words, mask)
	}
}

// order fills words so that their bits under mask are the positions of keys in
// stable order.
func (c *carrier[W]) order(words []uint64, keys []W) (mask uint64) {
	ranks, lo, hi := c.rank(keys)
	positionBits := bits.Len(uint(len(keys) - 1))
	dropped := max(bits.Len64(uint64(hi-lo))+positionBits-64, 0)
	c.leaves.Pack(words, ranks, lo, dropped, positionBits, 0)

	s := kitOf[uint64](c.rule.kits).sorter(c.rule, defaultOptions.maxScratch, c.threads, len(words))
	s.sortWords(words)
	breakTies(s, words, ranks, lo, dropped, positionBits)
	s.release()
	return 1<<positionBits - 1
}

// sortWords sorts words that may be few, or in order already.
func (s *sorter[W]) sortWords(words []W) {
	switch {
	case len(words) <= s.networkKeys:
		s.leaves.SortSmall(words, words)
	case !s.sortPresorted(words, order.Code[W]{}):
		s.lead(s.team, newPiece(words, order.Code[W]{}))
	}
}

// breakTies sorts each run of words whose packed bits tie again, on the bits
// that were dropped to make room for the positions.
func breakTies[W order.Word](s *sorter[uint64], words []uint64, ranks []W, lo W, dropped, positionBits int) {
	if dropped == 0 {
		return
	}
	mask, unseen, stillDropped := uint64(1)<<positionBits-1, uint64(1)<<dropped-1, max(dropped+positionBits-64, 0)
	eachTie(s.leaves, words, ^mask, func(from, to int) {
		run, ascending := words[from:to], true
		for i, word := range run {
			position := word & mask
			run[i] = (uint64(ranks[position]-lo)&unseen)>>stillDropped<<positionBits | position
			ascending = ascending && run[i] >= run[max(i-1, 0)]
		}
		if !ascending {
			s.sortWords(run)
		}
		breakTies(s, run, ranks, lo, stillDropped, positionBits)
	})
}

func (c *carrier[W]) argsort(positions []int, keys []W) {
	if c.leaves.SortedPrefix(keys, c.ties.Code) == len(keys) {
		for i := range positions {
			positions[i] = i
		}
		return
	}
	if c.argsortByCounting(positions, keys) {
		return
	}
	var words []uint64
	if raw.Size[int]() == 8 {
		words = raw.Slice[uint64](positions)
	} else {
		c.words = scratch.Resize(c.words, len(keys))
		words = c.words
	}
	mask := c.order(words, keys)
	for i, word := range words {
		positions[i] = int(word & mask)
	}
}
