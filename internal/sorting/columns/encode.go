package columns

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// The keys made here compare as their rows do, even across tables whose columns have
// the same descriptions. That lets rows be compared far from their columns.

// FitWord reports whether the rows of some columns can be encoded by EncodeWords.
func FitWord(by []Column) bool {
	return len(by) == 1 && by[0].Nulls == NoNulls && by[0].wordFields == 1 && by[0].texts == nil
}

// EncodeWords sets the key of each of some rows.
func EncodeWords(p *engine.Plan, words []uint64, rows []int, by []Column) {
	s := newSorter(p, by)
	s.read(&s.fields[0], words, rows)
	s.release()
}

// EncodeTexts returns the keys of some rows, end to end, and sets where each starts and
// the last one ends.
func EncodeTexts(p *engine.Plan, offsets, rows []int, by []Column) (keys []byte) {
	by = slices.Clone(by)
	for i := range by {
		if by[i].Nulls != NoNulls && !by[i].Valid.exist() {
			by[i].Valid = Bools{source: allValid{}} // other tables may have nulls
		}
	}
	s := newSorter(p, by)
	defer s.release()

	// Each field of a batch is read at once, and then the batch is written row by row.
	type batchField struct {
		valid, words []uint64
		texts        []string
	}
	batch := make([]batchField, len(s.fields))
	for i, f := range s.fields {
		batch[i] = batchField{valid: scratch.Numbers[uint64](&s.frame, batchRows), words: scratch.Numbers[uint64](&s.frame, batchRows)}
		s.stages.Fill(batch[i].valid, 1)
		if !f.isNumber() {
			batch[i].texts = make([]string, min(batchRows, len(rows)))
		}
	}
	offsets = append(offsets[:0], 0)
	for some := range slices.Chunk(rows, batchRows) {
		for i, f := range s.fields {
			if f.valid.exist() {
				f.valid.read(batch[i].valid[:len(some)], some)
			}
			if !f.isNumber() {
				f.texts(batch[i].texts[:len(some)], some)
			} else {
				f.words(batch[i].words[:len(some)], some)
			}
		}
		for row := range some {
			for i := range batch {
				start := len(keys)
				switch b := &batch[i]; {
				case b.valid[row] == 0: // the field before says all
				case b.texts != nil:
					keys = keybytes.AppendText(keys, b.texts[row])
				default:
					keys = keybytes.AppendWord(keys, b.words[row])
				}
				if s.fields[i].flip != 0 {
					keybytes.Invert(keys[start:])
				}
			}
			offsets = append(offsets, len(keys))
		}
		if len(offsets) == 1+batchRows {
			keys = slices.Grow(keys, guessBytes(len(keys)/batchRows, len(rows)))
		}
	}
	return keys
}

// guessBytes returns the room to make for the keys of some rows, given the mean length of
// the first. Growing once spares many copies, but a few long keys must not be taken for typical.
func guessBytes(mean, rows int) int {
	const maxTypical = 128 // more than most paths and URLs take
	return rows * min(mean, maxTypical, math.MaxInt/4/rows)
}
