package columns

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// A dictionary serves texts with many repeats. It labels each with an entry, sorts only the
// entries, and so finds every text's place by counting.
//
// Its hash table is a cache: a text whose slot has been taken gets another entry. Equal
// entries meet again in their sort, so collisions cost time and nothing else.
type dictionary struct {
	frame   *scratch.Frame
	texts   int // that are to be labelled, in all
	entries []string
	slots   []slot
	labels  []uint32 // of the texts so far

	seed   maphash.Seed
	factor uint64 // odd
}

type slot struct {
	fingerprint uint64
	entry       uint32
}

const (
	// minDictionaryRows repay a table, or the time that is lost in giving one up.
	minDictionaryRows = 1 << 13
	// With fewer textsPerEntry, the entries take as long to sort as the texts would.
	textsPerEntry = 4
	// At first most texts are new, so one in textsPerEarlyEntry may be so whatever the rest are.
	textsPerEarlyEntry = 128
	// maxEntries keep a label within 32 bits, with room to spare.
	maxEntries = 1 << 24
	// maxSlotBits keeps the slots of common texts in the second-level cache.
	maxSlotBits = 16
	// maxHashedBytes bound the time for a long text.
	maxHashedBytes = 256
)

// suitsDictionary reports whether n texts are enough, but not so many that threads, which
// cannot share a dictionary, would be faster.
func suitsDictionary(p *engine.Plan, n, threads int) bool {
	return n >= minDictionaryRows && team.Size(threads, n, p.ParallelMinKeys(n)) < 2
}

// newDictionary returns one for n texts. Its first entry is the empty text, whose
// fingerprint is that of an empty slot.
func newDictionary(f *scratch.Frame, n int) dictionary {
	// Distinct texts are given up within this room, and so cost little fresh memory.
	room := n/textsPerEarlyEntry*2 + batchRows
	d := dictionary{
		frame:   f,
		texts:   n,
		entries: scratch.Borrow[string](f, room)[:1],
		slots:   scratch.Borrow[slot](f, 1<<min(bits.Len(uint(n/textsPerEntry/2)), maxSlotBits)),
		labels:  scratch.Numbers[uint32](f, room)[:0],
		seed:    maphash.MakeSeed(),
		factor:  rand.Uint64() | 1,
	}
	d.entries[0] = ""
	clear(d.slots)
	return d
}

// add labels some more texts, and reports whether repeats are common enough to go on.
func (d *dictionary) add(texts []string) bool {
	done, mostEntries := len(d.labels), min(d.texts/textsPerEntry, maxEntries)
	if len(d.entries) > d.texts/textsPerEarlyEntry+done/textsPerEntry || len(d.entries)+len(texts) > mostEntries {
		return false
	}
	d.entries = withRoom(d.frame, d.entries, len(texts), mostEntries)
	d.labels = withRoom(d.frame, d.labels, len(texts), d.texts)[:done+len(texts)]
	labels, slots, shift := d.labels[done:], d.slots, bits.LeadingZeros64(uint64(len(d.slots)-1))&63
	for i, text := range texts {
		// A short text is its own fingerprint. The last byte tells the two kinds apart.
		var fingerprint uint64
		isShort := len(text) <= plainBytes
		if isShort {
			fingerprint = head(text) | uint64(len(text))
		} else {
			fingerprint = maphash.String(d.seed, text[:min(len(text), maxHashedBytes)]) | 0xff
		}
		slot := &slots[(fingerprint^fingerprint>>32)*d.factor>>shift]
		if slot.fingerprint != fingerprint || !isShort && d.entries[slot.entry] != text {
			slot.fingerprint, slot.entry = fingerprint, uint32(len(d.entries))
			d.entries = append(d.entries, text)
		}
		labels[i] = slot.entry
	}
	return true
}

// withRoom returns s if it has room for some more, and otherwise a copy with the given capacity.
func withRoom[E any](f *scratch.Frame, s []E, more, capacity int) []E {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(scratch.Borrow[E](f, capacity)[:0], s...)
}

// rank makes each label the number of distinct entries that precede its text. It returns
// where the texts of each such number start, once sorted.
func (d *dictionary) rank(f *scratch.Frame, p *engine.Plan, descending bool) (starts []int) {
	n := len(d.entries)
	order, repeats := scratch.Numbers[int](f, n), scratch.Borrow[bool](f, n)
	clear(repeats)
	entries := OfStrings(d.entries)
	entries.Descending, entries.hasFewRepeats = descending != p.Descending, true
	s := newSorter(p, []Column{entries})
	s.threads, s.repeats = 1, repeats // the caller may be one thread of a team
	CountFrom(0, order)
	s.sort(order)
	s.release()
	ranks, distinct := scratch.Numbers[uint32](f, n), 0
	for i, entry := range order {
		if !repeats[i] {
			distinct++
		}
		ranks[entry] = uint32(distinct - 1)
	}

	starts = order[:distinct]
	clear(starts)
	for i, entry := range d.labels {
		rank := ranks[entry]
		d.labels[i] = rank
		starts[rank]++
	}
	next := 0
	for rank, count := range starts {
		starts[rank], next = next, next+count
	}
	return starts
}

// scatter moves each item to the cursor of its label, and advances that.
func scatter[E any](dst, items []E, labels []uint32, cursors []int) {
	for i, label := range labels[:len(items)] {
		dst[cursors[label]] = items[i]
		cursors[label]++
	}
}

// tryDictionary sorts a run by the whole of a field of texts, if they have many repeats.
// Rows then have equal words if their texts are equal.
func (s *sorter) tryDictionary(r run) bool {
	field, words, rows := &s.fields[r.field], s.words[r.from:r.to], s.rows[r.from:r.to]
	if !suitsDictionary(s.plan, len(rows), s.threads) || field.hasFewRepeats || r.depth > 0 || s.isNull(field, rows[:1]) {
		return false
	}
	f := scratch.OpenFrame()
	defer f.Close()
	d := newDictionary(f, len(rows))
	for from := 0; from < len(rows); from += batchRows {
		texts := s.textsOf(field, rows[from:min(from+batchRows, len(rows))])
		s.touch(texts, 0)
		if !d.add(texts) {
			return false
		}
	}
	cursors := d.rank(f, s.plan, field.flip != 0)
	scatter(rows, copyOf(f, rows), d.labels, cursors)
	from := 0
	for rank, to := range cursors {
		s.stages.Fill(words[from:to], uint64(rank))
		from = to
	}
	return true
}
