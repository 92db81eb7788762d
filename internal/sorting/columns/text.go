package columns

import (
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A layout says what the word of a text holds. From the top, that is perhaps how the text
// compares with a pivot, then some bytes padded with zeros, and in the last byte how
// many of those are real. One more than fit means that the text goes on.
type layout struct {
	bytes   int
	pivoted bool
}

// plainBytes fill a word, but for its last byte.
const plainBytes = 7

var (
	plain   = layout{bytes: plainBytes}
	pivoted = layout{bytes: 5, pivoted: true}
)

// The top of a pivoted word counts the bytes that a text shares with the pivot: up from
// 0 if it is less, and down from twice maxShared if it is greater. So one round passes
// any common prefix, and many different ones.
const (
	sharedBits = 16
	maxShared  = 1<<(sharedBits-1) - 1
)

// progress returns how many bytes the texts with a word have in common, and whether
// they have more.
func (l *layout) progress(word uint64) (read int, goesOn bool) {
	if l.pivoted {
		code := int(word >> (64 - sharedBits))
		read = min(code, 2*maxShared-code)
	}
	return read + l.bytes, int(word&0xff) > l.bytes
}

// comparedRows is the most texts that are ranked faster by comparing every pair.
const comparedRows = 3

// readTexts sets the words of a run from the field and the depth that it has reached.
func (s *sorter) readTexts(r run) round {
	f, words, rows := &s.fields[r.field], s.words[r.from:r.to], s.rows[r.from:r.to]
	// Rows that tie so far are all null, or none is.
	if r.depth == 0 && s.isNull(f, rows[:1]) {
		clear(words)
		return round{next: r.field + 1}
	}
	var texts []string // all of them, if they fit in a batch
	if len(rows) <= batchRows {
		if texts = s.textsOf(f, rows); len(rows) >= warmRows {
			s.touch(texts, r.depth)
		}
		if len(rows) <= comparedRows {
			rank(words, texts, r.depth)
			flipAll(words, f.flip)
			return round{next: r.field + 1}
		}
		if areEqual(texts, r.depth) {
			clear(words)
			return round{next: r.field + 1}
		}
	}
	how := reading{field: f, depth: r.depth}
	if texts != nil {
		how.pivot = choosePivot(sampleOf(texts), r.depth)
		how.wordsOf(words, texts)
	} else {
		sample := sampleOf(rows)
		how.pivot = choosePivot([sampleSize]string(s.textsOf(f, append(s.picked[:0], sample[:]...))), r.depth)
		s.fill(words, rows, how)
	}
	read := round{next: r.field + 1, layout: &plain, depth: r.depth, flip: f.flip}
	if how.pivot != "" {
		read.layout = &pivoted
	}
	return read
}

// isNull reports whether a single row is null.
func (s *sorter) isNull(f *field, row []int) bool {
	if !f.valid.exist() {
		return false
	}
	f.valid.read(s.flags[:1], row)
	return s.flags[0] == 0
}

// textsOf returns the texts of up to batchRows rows. They are valid until the next call.
func (s *sorter) textsOf(f *field, rows []int) []string {
	s.longest = max(s.longest, len(rows))
	texts := s.texts[:len(rows)]
	f.texts(texts, rows)
	return texts
}

// touch brings the bytes of texts from a depth on into the cache. Its loop is so short
// that the processor has many of these reads under way at once.
func (s *sorter) touch(texts []string, depth int) {
	const reach = 56 // under a cache line, and more than most rounds read
	var sum byte
	for _, text := range texts {
		if last := len(text) - 1; last >= depth {
			sum += text[depth] + text[min(depth+reach, last)]
		}
	}
	s.flags[0] = uint64(sum) // or the compiler would drop the loads
}

// rank sets each word to the number of texts that are less.
func rank(words []uint64, texts []string, depth int) {
	clear(words)
	for i, a := range texts {
		for j, b := range texts[:i] {
			sign := strings.Compare(a[depth:], b[depth:])
			words[i] += raw.OneIf[uint64](sign > 0)
			words[j] += raw.OneIf[uint64](sign < 0)
		}
	}
}

func areEqual(texts []string, depth int) bool {
	for _, text := range texts[1:] {
		if text[depth:] != texts[0][depth:] {
			return false
		}
	}
	return true
}

// sampleSize texts are the fewest that can outvote an odd one.
const sampleSize = 3

func sampleOf[E any](items []E) [sampleSize]E {
	n := len(items)
	return [sampleSize]E{items[n/4], items[n/2], items[n-1-n/8]}
}

// choosePivot returns the rest of a text that shares a whole word with many others, if a
// sample shows one. A plain round would leave those tied.
func choosePivot(texts [sampleSize]string, depth int) string {
	for i, a := range texts {
		for _, b := range texts[:i] {
			a, b := a[depth:], b[depth:]
			if len(a) >= 8 && len(b) >= 8 && load64(a) == load64(b) {
				return max(a, b)
			}
		}
	}
	return ""
}

func (s *sorter) readTextBatch(how *reading, words []uint64, rows []int) {
	texts := s.textsOf(how.field, rows)
	s.touch(texts, how.depth)
	how.wordsOf(words, texts)
}

func (how *reading) wordsOf(words []uint64, texts []string) {
	if how.pivot == "" {
		plainWords(words, texts, how.depth)
	} else {
		pivotedWords(words, texts, how.depth, how.pivot)
	}
	flipAll(words, how.field.flip)
}

func plainWords(words []uint64, texts []string, depth int) {
	words = words[:len(texts)]
	for i, text := range texts {
		words[i] = plainWord(text[depth:])
	}
}

func plainWord(text string) uint64 { return head(text)&^0xff | uint64(min(len(text), plainBytes+1)) }

func pivotedWords(words []uint64, texts []string, depth int, pivot string) {
	pivot = pivot[:min(len(pivot), maxShared)]
	for i, text := range texts {
		text = text[depth:]
		shared := commonPrefix(text, pivot)
		code := shared
		if shared < len(text) && (shared == len(pivot) || text[shared] > pivot[shared]) {
			code = 2*maxShared - shared
		}
		text = text[shared:]
		words[i] = uint64(code)<<(64-sharedBits) | head(text)>>sharedBits&^0xff | uint64(min(len(text), pivoted.bytes+1))
	}
}
