package merge

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

const (
	// maxRuns bounds the lists of runs, which are on the stack. With more, it is no slower to sort
	// all the keys than to find their windows.
	maxRuns = 64
	// minRunRounds is the mean length of runs worth merging, in rounds. The end of each merge costs
	// several, and a network sorts few keys as fast.
	minRunRounds = 16
	// windowBytes of dst, and a spare as long, stay in the second-level cache.
	windowBytes = 128 << 10
)

// All merges runs into dst, which overlaps none. Their keys that tie may be in any order, and come
// out in the order of sort. It calls that wherever sorting is the faster way.
func All[W order.Word](stages *stage.Table[W], dst []W, runs [][]W, ties *order.Ties[W], maxScratch int, sort func([]W)) {
	m := merger[W]{stages: stages, code: ties.Code}
	switch areShort, areBytes := len(dst)/(minRunRounds*stages.MergeRound()) < len(runs), raw.Size[W]() == 1; {
	case len(runs) <= 2 && !ties.IsFloat():
		m.merge(dst, runs, sort)
	case len(runs) <= 2 && len(dst) > tailRounds*stages.MergeRound():
		m.mergeFloats(dst, runs, ties, sort)
	case len(runs) > maxRuns || areShort || areBytes:
		sort(concatenate(dst, runs))
	default:
		f, size := scratch.OpenFrame(), min(len(dst), windowBytes/raw.Size[W]())
		defer f.Close()
		if f.Limit(maxScratch); f.Reserve(scratch.Size[W](size)) {
			m.spare = scratch.Numbers[W](f, size)
		}
		if ties.IsFloat() {
			m.mergeFloats(dst, runs, ties, sort)
		} else {
			m.merge(dst, runs, sort)
		}
	}
}

// concatenate copies runs to dst, end to end, and returns as much of it as they fill.
func concatenate[W order.Word](dst []W, runs [][]W) []W {
	n := 0
	for _, run := range runs {
		raw.Move(dst[n:], run)
		n += len(run)
	}
	return dst[:n]
}

// A merger merges up to maxRuns that are in the order of its code. The sort that its methods take is no
// field, since it would escape with the others.
type merger[W order.Word] struct {
	stages *stage.Table[W]
	code   order.Code[W]
	spare  []W // as long as a window, or nil
}

// mergeFloats sorts the NaNs at either end, and the zeros, since a merge needs them in one order. It
// merges the keys between those.
func (m *merger[W]) mergeFloats(dst []W, runs [][]W, ties *order.Ties[W], sort func([]W)) {
	var heads, rest [maxRuns][]W
	copy(rest[:], runs)
	for i, bound := range [...]W{ties.Min + 1, ties.Zero, ties.Zero + 2, ties.Max} {
		n := 0
		for j, run := range rest[:len(runs)] {
			below := CountBelow(run, bound, m.code)
			heads[j], rest[j], n = run[:below], run[below:], n+below
		}
		if mayTie := i%2 == 0; mayTie {
			sort(concatenate(dst, heads[:len(runs)]))
		} else {
			m.merge(dst[:n], heads[:len(runs)], sort)
		}
		dst = dst[n:]
	}
	sort(concatenate(dst, rest[:len(runs)]))
}

func (m *merger[W]) merge(dst []W, runs [][]W, sort func([]W)) {
	switch {
	case len(runs) <= 1:
		concatenate(dst, runs)
	case len(runs) == 2:
		Into(m.stages, dst, runs[0], runs[1], m.code)
	case m.spare == nil:
		sort(concatenate(dst, runs))
	default:
		m.mergeByWindows(dst, runs, sort)
	}
}

// mergeByWindows reads and writes memory once, and does all else in cache.
func (m *merger[W]) mergeByWindows(dst []W, runs [][]W, sort func([]W)) {
	var rest, parts [maxRuns][]W
	copy(rest[:], runs)
	for len(dst) > 0 {
		dst = dst[m.copyRepeats(dst, rest[:len(runs)]):]
		window, n := m.nextWindow(&parts, rest[:len(runs)], len(dst))
		switch {
		case len(window) <= 1:
			concatenate(dst, window)
		case m.sortingIsFaster(window):
			sort(concatenate(dst, window))
		default:
			m.mergeWindow(dst[:n], window)
		}
		dst = dst[n:]
	}
}

// copyRepeats takes all copies of the least value from the front of runs, and then of the next, for
// as long as they are many. It returns how many keys that was.
func (m *merger[W]) copyRepeats(dst []W, runs [][]W) (n int) {
	const copiesPerRun = 16 // make up for a search and a copy
	// The first value may be the few copies that a window has left.
	for values := 0; n < len(dst) && n/(copiesPerRun*len(runs)) >= values-1; values++ {
		least := ^W(0)
		for _, run := range runs {
			if len(run) > 0 {
				least = min(least, m.code.Encode(run[0]))
			}
		}
		key := m.code.Decode(least)
		for i, run := range runs {
			if len(run) > 0 && run[0] == key {
				copies := m.stages.SortedPrefix(run, m.code.Reversed())
				raw.Move(dst[n:], run[:copies])
				runs[i], n = run[copies:], n+copies
			}
		}
	}
	return n
}

// sortingIsFaster reports whether a window's tree would be deeper than a sort is worth.
func (m *merger[W]) sortingIsFaster(window [][]W) bool {
	// Two levels of merges take as long as a sort of narrow or repeated keys, or one without vectors.
	// Each doubling of the lanes lets one more level keep up with other sorts.
	const alwaysMerged, mergedPerLane = 4, 4
	if len(window) <= alwaysMerged {
		return false
	}
	lo, hi, tied := ^W(0), W(0), 0
	for _, part := range window {
		lo, hi = min(lo, m.code.Encode(part[0])), max(hi, m.code.Encode(part[len(part)-1]))
		if middle := len(part) / 2; middle > 0 && part[middle-1] == part[middle] {
			tied++
		}
	}
	isNarrow, repeats := uint64(hi-lo)>>(4*raw.Size[W]()) == 0, tied > len(window)/2
	return len(window) > mergedPerLane*m.stages.Lanes() || isNarrow || repeats
}

// nextWindow takes the least of the keys that are left from the front of runs: at least one, and no
// more than the spare holds. It returns the parts that are not empty, and their total.
func (m *merger[W]) nextWindow(buffer *[maxRuns][]W, runs [][]W, left int) (window [][]W, n int) {
	// Each run offers the same share of its keys. None can go beyond the least of their last words.
	limit, divisor := ^W(0), 1
	if left > len(m.spare) {
		divisor = left/(len(m.spare)-len(runs)) + 1
	}
	offered := func(run []W) []W { return run[:(len(run)+divisor-1)/divisor] }
	for _, run := range runs {
		if offer := offered(run); len(offer) < len(run) {
			limit = min(limit, m.code.Encode(offer[len(offer)-1]))
		}
	}
	parts := 0
	for i, run := range runs {
		part := offered(run)
		if len(part) > 0 && m.code.Encode(part[len(part)-1]) > limit {
			part = part[:CountBelow(part, limit+1, m.code)]
		}
		if len(part) > 0 {
			buffer[parts], runs[i] = part, run[len(part):]
			parts, n = parts+1, n+len(part)
		}
	}
	return buffer[:parts], n
}

// mergeWindow merges two or more parts. It encodes floats once, and not at each level.
func (m *merger[W]) mergeWindow(dst []W, parts [][]W) {
	m.tree(dst, m.spare[:len(dst)], parts)
	if !m.code.OnlyFlips() {
		m.stages.Decode(dst, m.code)
	}
}

// tree merges parts two at a time, by way of a spare that is as long as dst. It returns dst, or a
// single part that needs no encoding.
func (m *merger[W]) tree(dst, spare []W, parts [][]W) []W {
	code := m.code
	if !code.OnlyFlips() {
		code = order.Code[W]{}
	}
	if len(parts) == 1 {
		if code == m.code {
			return parts[0]
		}
		m.stages.Encode(dst, parts[0], m.code)
		return dst
	}
	// Halves of about as many keys let a long part be merged seldom.
	cut, n := 1, len(parts[0])
	for cut < len(parts)-1 && n+len(parts[cut])/2 < len(dst)/2 {
		cut, n = cut+1, n+len(parts[cut])
	}
	Into(m.stages, dst, m.tree(spare[:n], dst[:n], parts[:cut]), m.tree(spare[n:], dst[n:], parts[cut:]), code)
	return dst
}
