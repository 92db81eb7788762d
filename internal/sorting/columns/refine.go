package columns

import (
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A run is a range of the rows, which tie in all that comes before some byte of a field.
type run struct {
	from, to int
	field    int
	depth    int // in a text
}

func (r run) size() int { return r.to - r.from }

// A round says how far the words of a run have read.
type round struct {
	next   int     // the field at which rows go on, unless a text does
	layout *layout // of the words, if they are of texts that may go on
	depth  int
	flip   uint64
}

// after returns where rows go on that tie on a word.
func (r *round) after(word uint64) (field, depth int) {
	if r.layout != nil {
		if read, goesOn := r.layout.progress(word ^ r.flip); goesOn {
			return r.next - 1, r.depth + read
		}
	}
	return r.next, 0
}

// refine sorts a run. It calls itself only for runs of half the size or less.
func (s *sorter) refine(r run) {
	for r.size() > 1 {
		if r.field == len(s.fields) {
			s.markEqual(r)
			return
		}
		r = s.refineAfter(r, s.sortRound(r))
	}
}

// refineAfter refines the ties that a round has left in a run. It leaves out one that has
// most of the rows, if there is one, and returns it.
func (s *sorter) refineAfter(r run, read round) (left run) {
	if read.next == len(s.fields) && read.layout == nil && s.repeats == nil {
		return run{}
	}
	if threads := s.teamSize(r.size()); threads > 1 {
		return s.refineTogether(r, read, threads)
	}
	return s.refineTies(r.from, r.to, read, r.size()/2)
}

// sortRound sorts a run by the next word of its rows.
func (s *sorter) sortRound(r run) (read round) {
	switch {
	case s.isNumber(r.field):
		read = s.readNumbers(r)
	case s.tryDictionary(r):
		return round{next: r.field + 1}
	default:
		read = s.readTexts(r)
	}
	engine.SortPairs(s.plan, s.words[r.from:r.to], s.rows[r.from:r.to], s.threads)
	return read
}

// refineTies refines each run of equal words in a range. It leaves out the one that has
// more than limit rows, if there is one, and returns it.
func (s *sorter) refineTies(from, to int, read round, limit int) (left run) {
	words := s.words[:to]
	warm := to
	if to-from > cachedRows {
		warm = from
	}
	for {
		tie := nextTie(s.stages, words, from)
		if tie.size() == 0 {
			return left
		}
		from = tie.to
		tie.field, tie.depth = read.after(words[tie.from])
		if tie.field == len(s.fields) {
			s.markEqual(tie)
			continue
		}
		if tie.size() > limit {
			left = tie
			continue
		}
		if tie.to > warm && tie.size() < warmRows {
			warm = s.warmUp(words, tie)
		}
		s.refine(tie)
	}
}

// nextTie returns the first run of two or more equal words, from a position on.
func nextTie(stages *stage.Table[uint64], words []uint64, from int) run {
	// Where ties are dense or short, a loop finds them sooner than a call would.
	const near = 8
	i := from + 1
	for i < len(words) && words[i] != words[i-1] {
		if i++; i-from > near && i < len(words) {
			i += stages.FindTie(words[i-1:], ^uint64(0)) - 1
			break
		}
	}
	if i >= len(words) {
		return run{}
	}
	return run{from: i - 1, to: runEnd(words, i)}
}

// runEnd returns where the copies of words[i] end.
func runEnd(words []uint64, i int) int {
	const near = 16
	word := words[i]
	for end := min(i+near, len(words)); i < end; i++ {
		if words[i] != word {
			return i
		}
	}
	step := near
	for ; i+step < len(words) && words[i+step] == word; step *= 2 {
		i += step
	}
	return i + sort.Search(min(step, len(words)-i), func(j int) bool { return words[i+j] != word })
}

func (s *sorter) markEqual(r run) {
	if s.repeats != nil {
		for i := r.from + 1; i < r.to; i++ {
			s.repeats[i] = true
		}
	}
}

const (
	// The keys of cachedRows rows are still in cache after a round has read them.
	cachedRows = 4096
	// warmRows rows are enough reads to keep the memory system busy.
	warmRows = 64
)

// warmUp reads the keys of the next rows that tie, so that short runs do not wait for
// their cache misses one after another. It returns how far it got.
func (s *sorter) warmUp(words []uint64, first run) (to int) {
	rows, n := s.picked[:], 0
	to = min(first.from+batchRows-1, len(words))
	tiesBack := false
	for i := first.from; i < to-1; i++ {
		tiesOn := words[i] == words[i+1]
		rows[n] = s.rows[i]
		n += raw.OneIf[int](tiesBack) | raw.OneIf[int](tiesOn)
		tiesBack = tiesOn
	}
	if f := &s.fields[first.field]; f.isNumber() {
		f.words(s.flags[:n], rows[:n])
	} else {
		s.touch(s.textsOf(f, rows[:n]), first.depth)
	}
	return to
}
