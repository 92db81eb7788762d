package columns

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// Top writes the first len(top) rows that Order would.
func Top(p *engine.Plan, top []int, by []Column) {
	k, n := len(top), by[0].Rows
	if k == 0 {
		return
	}
	s := newSorter(p, by)
	defer s.release()
	threads := max(min(s.teamSize(n), n/k/minRowsEach), 1)
	if threads == 1 {
		s.top(top, 0, n)
		return
	}
	tops := scratch.Numbers[int](&s.frame, threads*k)
	team.Run(threads, func(thread int) {
		h := s.helper()
		from, to := team.Share(n, thread, threads)
		h.top(tops[thread*k:][:k], from, to)
		h.release()
	})
	copy(top, s.best(tops, k))
}

// With fewer than minRowsEach for each that is wanted, sorting them all is faster than a scan.
const minRowsEach = 8

// top finds the first rows of a range. It collects those that precede the last of the best
// so far, and whenever it has many, sorts them to find a better bound. It visits parts of the
// range in a scattered order, so that no trend makes each bound stale.
func (s *sorter) top(top []int, from, to int) {
	k, n := len(top), to-from
	first := min(k+max(k, batchRows), n)
	if n/minRowsEach < k {
		first = n
	}
	kept := scratch.Numbers[int](&s.frame, first+min(stage.ChunkWords, n-first))[:first]
	CountFrom(from, kept)
	s.sort(kept)
	kept = kept[:k]

	bound := s.newBound()
	s.setBound(bound, kept[k-1])
	for next, end := range stretches(from+first, to) {
		for ; next < end; next += stage.ChunkWords {
			if kept = s.collect(kept, bound, next, min(next+stage.ChunkWords, end)); len(kept) >= first {
				kept = s.best(kept, k)
				s.setBound(bound, kept[k-1])
			}
		}
	}
	copy(top, s.best(kept, k))
}

// best returns the first k of some rows, which are in no certain order.
func (s *sorter) best(rows []int, k int) []int {
	engine.Sort(s.plan.Ascending(), rows) // which breaks their ties
	s.sort(rows)
	return rows[:k]
}

// stretches cuts a range into parts, and yields each far from those before: their numbers
// count with reversed bits, down from the last.
func stretches(from, to int) iter.Seq2[int, int] {
	const partBits = 5 // longer parts stream better, but a trend may have all the rows of one sorted
	return func(yield func(from, to int) bool) {
		rows := max((to-from)>>partBits+1, stage.ChunkWords)
		for count := range uint8(1) << partBits {
			end := to - rows*int(bits.Reverse8(count)>>(8-partBits))
			if end > from && !yield(max(end-rows, from), end) {
				return
			}
		}
	}
}

// A bound is a row that others must precede.
type bound struct {
	row    []int    // just the one
	words  []uint64 // of its fields that are numbers, or 0 where it is null
	isNull []bool
	marks  []uint64
	tied   []int
}

func (s *sorter) newBound() bound {
	return bound{
		row:    scratch.Numbers[int](&s.frame, 1),
		words:  scratch.Numbers[uint64](&s.frame, len(s.fields)),
		isNull: scratch.Borrow[bool](&s.frame, len(s.fields)),
		marks:  scratch.Numbers[uint64](&s.frame, 2*stage.ChunkWords/64),
		tied:   scratch.Numbers[int](&s.frame, stage.ChunkWords),
	}
}

func (s *sorter) setBound(b bound, row int) {
	b.row[0] = row
	for i := range s.fields {
		f := &s.fields[i]
		if b.isNull[i] = s.isNull(f, b.row); f.isNumber() {
			f.words(b.words[i:i+1], b.row)
		}
	}
}

// collect appends the rows of a range that precede the bound, in no certain order. The
// bound lies outside the range, and the earlier row wins a tie.
func (s *sorter) collect(kept []int, b bound, from, to int) []int {
	for tied := range slices.Chunk(s.screen(b, from, to), batchRows) {
		for i := 0; i < len(s.fields) && len(tied) > 0; i++ {
			switch f := &s.fields[i]; {
			case b.isNull[i]: // and so are the rows that tie
			case f.isNumber():
				kept, tied = s.siftByWords(kept, tied, f, b.words[i])
			default:
				kept, tied = s.siftByTexts(kept, tied, f, b.row)
			}
		}
		if from < b.row[0] {
			kept = append(kept, tied...)
		}
	}
	return kept
}

// screen returns the rows of a range, less some that a vector scan of the first column
// shows to follow the bound.
func (s *sorter) screen(b bound, from, to int) []int {
	first := 0
	if s.fields[0].putsNullsLast && !b.isNull[1] {
		first = 1 // whatever a null's slot holds, the row follows the bound
	}
	f := &s.fields[first]
	source, isSlice := f.wordSource.(keySource)
	if !isSlice {
		CountFrom(from, b.tied[:to-from])
		return b.tied[:to-from]
	}
	marks, rows := b.marks[:(to-from+63)/64], b.tied[:0]
	s.plan.MarkUpTo(marks, b.marks[len(marks):], source.keys(f.items).Slice(from, to), b.words[first], f.flip != 0)
	for i, mark := range marks {
		for ; mark != 0; mark &= mark - 1 {
			rows = append(rows, from+64*i+bits.TrailingZeros64(mark))
		}
	}
	return rows
}

// siftByWords appends to kept the rows that precede a word, and returns those that tie with it.
func (s *sorter) siftByWords(kept, rows []int, f *field, bound uint64) (_, tied []int) {
	words, tied := s.flags[:len(rows)], rows[:0]
	f.words(words, rows)
	for i, word := range words {
		if word^f.flip < bound^f.flip {
			kept = append(kept, rows[i])
		} else if word == bound {
			tied = append(tied, rows[i])
		}
	}
	return kept, tied
}

// siftByTexts is siftByWords for texts.
func (s *sorter) siftByTexts(kept, rows []int, f *field, boundRow []int) (_, tied []int) {
	bound, tied := s.textsOf(f, boundRow)[0], rows[:0]
	boundHead, texts := head(bound)^f.flip, s.textsOf(f, rows)
	// Most rows lose in their first byte, and nearly all in their first word.
	for _, i := range listUpTo(s.picked[:], texts, byte(boundHead>>56), byte(f.flip)) {
		text := texts[i]
		if head(text)^f.flip > boundHead {
			continue
		}
		sign := strings.Compare(text, bound)
		if sign == 0 {
			tied = append(tied, rows[i])
		} else if sign != outOfOrderSign(f.flip != 0) {
			kept = append(kept, rows[i])
		}
	}
	return kept, tied
}

// listUpTo returns the positions of the texts that are empty, or whose first byte is at most
// a limit once flipped. It has no branch on the bytes, so their cache misses overlap.
//
//go:noinline
func listUpTo(positions []int, texts []string, limit, flip byte) []int {
	n := 0
	for i, text := range texts {
		first := limit
		if text != "" {
			first = text[0] ^ flip
		}
		positions[n] = i
		n += raw.OneIf[int](first <= limit)
	}
	return positions[:n]
}
