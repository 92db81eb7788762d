package words

import (
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/tally"
)

// The passes here drop repeats before a sort that wants each value once. They suit the same keys as
// the passes that count, but only note which values occur.

const (
	// thinSampleFactor raises the least size that gets a sample. This one comes on top of the sort's
	// own, and is wasted on keys that do not repeat.
	thinSampleFactor = 4
	// A pass that drops one key in so many is followed by another. A heavy value is more than that.
	rethinDivisor = 6
)

// Thin drops repeats, if a sample shows that to pay. It leaves at least one copy of each key in
// keys[:kept], in any order, and zeroes the rest. Flip is that of their ascending code.
func (m *Method[W]) Thin(keys []W, flip W, maxScratch int) (kept int) {
	if !m.thinningMayPay(keys) {
		return len(keys)
	}
	s := m.NewSorter(len(keys), Limits{Threads: 1, MaxScratch: maxScratch})
	defer s.Release()
	for {
		// What one pass keeps may suit another, such as the values beside a heavy one.
		kept = s.thinOnce(keys, flip)
		if isWorthAnother := kept <= len(keys)-len(keys)/rethinDivisor && m.thinningMayPay(keys[:kept]); !isWorthAnother {
			return kept
		}
		keys = keys[:kept]
	}
}

func (m *Method[W]) thinningMayPay(keys []W) bool {
	return sample.Pays(keys, thinSampleFactor*min(m.Get(recipe.SampleMinKeys), math.MaxInt/thinSampleFactor))
}

func (s *Sorter[W]) thinOnce(keys []W, flip W) (kept int) {
	defer s.frame.Rewind(s.frame.Mark())
	p := newPiece(keys, order.Code[W]{Flip: flip})
	drawn := s.draw(&p)
	values := drawn.Values()
	heavy, hasHeavy := drawn.Heavy()
	window, isNarrow := s.countingWindow(len(keys), p.bounds, drawn)
	hashed := s.hashedValues(&p, values, drawn.Distinct())
	switch {
	case hasHeavy && drawn.Dominated():
		return s.thinByComparing(keys, []W{heavy}, flip)
	case values <= s.Get(recipe.CompareMaxValues):
		return s.thinByComparing(keys, slices.Compact(drawn), flip)
	case !isNarrow && !hasHeavy && hashed == 0:
		return len(keys)
	case s.Stages.SortedPrefix(keys, p.pending) == len(keys):
		return len(keys) // its repeats are side by side already
	case isNarrow:
		return s.thinByMarking(keys, window.lo^flip, int(window.span())+1)
	case hasHeavy:
		return s.thinByComparing(keys, []W{heavy}, flip)
	default:
		return s.thinByHashing(keys, hashed)
	}
}

// filter has keep move some keys of each chunk to dst, which does not start after it, and zeroes all
// else while it is in cache. Keep may spoil the rest of dst. Filter returns how many were kept.
func (s *Sorter[W]) filter(keys []W, keep func(dst, chunk []W) int) (kept int) {
	for from := 0; from < len(keys); from += stage.ChunkWords {
		to := min(from+stage.ChunkWords, len(keys))
		kept += keep(keys[kept:][:to-from], keys[from:to])
		s.Stages.Fill(keys[max(kept, from):to], 0)
	}
	clear(keys[kept:min(kept+stage.ChunkWords, len(keys))]) // the most that keep can have spoiled
	return kept
}

// thinByComparing keeps one copy of the keys of some words that occur, and all other keys.
func (s *Sorter[W]) thinByComparing(keys, words []W, flip W) int {
	hadOthers := false // in the last chunk; counting is faster than removing, but only if there are none
	kept := s.filter(keys, func(dst, chunk []W) int {
		unseen := len(chunk)
		if !hadOthers {
			for _, word := range words {
				unseen -= s.Stages.Count(chunk, word^flip)
			}
		}
		if unseen == 0 {
			return 0
		}
		for _, word := range words {
			chunk = dst[:s.Stages.Remove(dst, chunk, word^flip)]
		}
		hadOthers = len(chunk) > 0
		return len(chunk)
	})
	for i, word := range words {
		keys[kept+i] = word ^ flip
	}
	return kept + len(words)
}

// thinByMarking keeps one copy of each key among so many values from lo on, and all other keys.
func (s *Sorter[W]) thinByMarking(keys []W, lo W, values int) int {
	if !s.frame.Reserve(scratch.Size[uint8](values)) {
		return len(keys)
	}
	seen := scratch.Numbers[uint8](s.frame, values)
	clear(seen)
	kept := s.filter(keys, func(dst, chunk []W) int { return markSeen(seen, dst, chunk, lo) })
	for i := 0; i < values && kept < len(keys); i++ {
		keys[kept] = (lo + W(i)) * W(seen[i])
		kept += int(seen[i])
	}
	return kept
}

// markSeen sets seen[key-lo] to one for each key. It copies those beyond seen to outliers, and
// returns their number.
func markSeen[W order.Word](seen []uint8, outliers, keys []W, lo W) (n int) {
	for {
		if keys = keys[markInside(seen, keys, lo):]; len(keys) == 0 {
			return n
		}
		if i := uint64(keys[0] - lo); i < uint64(len(seen)) {
			seen[i] = 1
		} else {
			outliers[n] = keys[0]
			n++
		}
		keys = keys[1:]
	}
}

// markInside marks keys up to the first outlier or the last few, and returns their number. On its
// own, it keeps its state in registers.
//
//go:noinline
func markInside[W order.Word](seen []uint8, keys []W, lo W) (n int) {
	for values := uint64(len(seen)); n < len(keys)-3; n += 4 {
		a, b, c, d := uint64(keys[n]-lo), uint64(keys[n+1]-lo), uint64(keys[n+2]-lo), uint64(keys[n+3]-lo)
		if a >= values || b >= values || c >= values || d >= values {
			break
		}
		seen[a], seen[b], seen[c], seen[d] = 1, 1, 1, 1
	}
	return n
}

// thinByHashing keeps one copy of each of the first values, up to a limit, and all other keys. It may
// keep more copies of a value that collides.
func (s *Sorter[W]) thinByHashing(keys []W, limit int) int {
	table, hasRoom := tally.New(s.frame, keys, limit)
	if !hasRoom {
		return len(keys)
	}
	kept := s.filter(keys, func(dst, chunk []W) int {
		if hasRoom {
			chunk = chunk[table.Collect(chunk):]
			hasRoom = len(chunk) == 0
		}
		return table.RemoveCollected(dst, chunk)
	})
	return kept + copy(keys[kept:], table.Values)
}
