package words

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/merge"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// The passes here are for keys that are nearly in order.

// takeRun returns the length of the run that keys start with. If that descends, it
// is reversed.
func (m *Method[W]) takeRun(keys []W, code order.Code[W]) int {
	run := m.Stages.SortedPrefix(keys, code)
	// Equal keys may be the start of a descending run too.
	if ascends := keys[0] != keys[run-1]; ascends || run == len(keys) {
		return run
	}
	run = m.Stages.SortedPrefix(keys, code.Reversed())
	m.Stages.Reverse(keys[:run])
	return run
}

const (
	// minProbedKeys is the least that package sample's probes take.
	minProbedKeys = 16
	// minPresortedRows of vectors take a network longer than a search for strays does.
	minPresortedRows = 48
	// maxRuns can be merged in about the time of a full sort's first pass and a half.
	maxRuns = 12
	// minRunRounds is the mean length of runs worth merging, in rounds. The ends of a
	// merge go key by key, and cost several rounds.
	minRunRounds = 16
	// mergeBufferBytes stays in the second-level cache. Longer runs swap blocks first.
	mergeBufferBytes = 256 << 10
)

// tryPresorted sorts keys that are a few runs, perhaps with a short unsorted tail, or
// that are in order but for some strays. It may reorder keys that are neither. If their
// first run has been taken, it is given its length.
func (s *Sorter[W]) tryPresorted(keys []W, firstRun int, code order.Code[W]) bool {
	n := len(keys)
	if n < minProbedKeys || !sample.InRuns(keys, code) {
		return false
	}

	var buffer [maxRuns + 2]int
	edges, mostRuns := buffer[:1], min(1+n/(minRunRounds*s.Stages.MergeRound()), maxRuns)
	if firstRun > 0 {
		edges = append(edges, firstRun)
	}
	for end := firstRun; end < n && len(edges) <= mostRuns; {
		end += s.takeRun(keys[end:], code)
		edges = append(edges, end)
	}
	if edges[1] == n {
		return true
	}
	// Short runs at the end are likely the start of a tail with no order.
	tailStart := n - n/s.Get(recipe.TailDivisor)
	if last, _ := slices.BinarySearch(edges, tailStart); edges[len(edges)-1] < n && last < len(edges) {
		s.sortKeys(keys[edges[last]:], 0, code)
		edges = append(edges[:last+1], n)
	}
	if edges[len(edges)-1] == n {
		return s.tryMerging(keys, edges, code)
	}
	return sample.Ascending(keys, code) && s.tryRemovingStrays(keys, code)
}

// tryMerging merges the sorted runs of keys that lie between the edges.
func (s *Sorter[W]) tryMerging(keys []W, edges []int, code order.Code[W]) bool {
	size := min(len(keys)/2, mergeBufferBytes/raw.Size[W]())
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[W](size)) {
		return false
	}
	buffer := scratch.Numbers[W](s.frame, size)
	for len(edges) > 2 {
		// The shortest pair goes first, so that a long run is merged seldom.
		best := 0
		for i := range len(edges) - 2 {
			if edges[i+2]-edges[i] < edges[best+2]-edges[best] {
				best = i
			}
		}
		from, middle, to := edges[best], edges[best+1], edges[best+2]
		merge.Adjacent(s.Stages, keys[from:to], middle-from, buffer, code)
		edges = slices.Delete(edges, best+1, best+2)
	}
	return true
}

const (
	// maxStrayBytes keeps the scratch for strays within what a distribution takes, up to
	// where it is one key in keysPerStray.
	maxStrayBytes = 2 << 20
	keysPerStray  = 64
	// The search for strays has a head start of one key in so many, since they may cluster.
	headStartDivisor = 16
)

// tryRemovingStrays takes out both keys of each descent, which leaves the rest in
// order (Levcopoulos and Petersson's Splitsort). It sorts those and merges them back.
func (s *Sorter[W]) tryRemovingStrays(keys []W, code order.Code[W]) bool {
	n, divisor := len(keys), s.Get(recipe.TailDivisor)
	room := min(n/divisor, max(maxStrayBytes/raw.Size[W](), n/keysPerStray))
	defer s.frame.Rewind(s.frame.Mark())
	if !s.frame.Reserve(scratch.Size[W](room)) {
		return false
	}
	strays := scratch.Numbers[W](s.frame, room)[:0]

	kept := 0
	for next := 0; next < n; {
		if kept == 0 || code.Encode(keys[kept-1]) <= code.Encode(keys[next]) {
			run := s.Stages.SortedPrefix(keys[next:], code)
			raw.Move(keys[kept:], keys[next:next+run])
			kept, next = kept+run, next+run
			continue
		}
		// The allowance grows with the keys read, so that a hopeless search ends early.
		if len(strays)+2 > min(room, (next+n/headStartDivisor)/divisor) {
			raw.Move(keys[kept:], strays)
			return false
		}
		strays = append(strays, keys[kept-1], keys[next])
		kept, next = kept-1, next+1
	}

	s.lead(s.team, newPiece(strays, code))
	merge.Fill(s.Stages, keys, strays, code)
	return true
}
