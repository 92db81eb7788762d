package sortkernels

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/sorting/leaf"
)

// maxThreads bounds the state that an absurd Threads would take.
var maxThreads = max(runtime.NumCPU(), 64)

func teamSize(r *rule, threads, n int) int {
	return max(min(threads, maxThreads, n/r.Params.ParallelMinKeys), 1)
}

// share returns the i-th of parts nearly equal ranges of 0 to n.
func share(n, i, parts int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

// onThreads runs work on each of n goroutines, of which the caller's is the first.
func onThreads(n int, work func(thread int)) {
	var wg sync.WaitGroup
	for thread := 1; thread < n; thread++ {
		wg.Go(func() { work(thread) })
	}
	work(0)
	wg.Wait()
}

// shareTasks runs each task once, on whichever of the threads is free.
func shareTasks(threads, tasks int, work func(thread, task int)) {
	var taken atomic.Int64
	onThreads(threads, func(thread int) {
		for task := int(taken.Add(1)); task <= tasks; task = int(taken.Add(1)) {
			work(thread, task-1)
		}
	})
}

// recruit gives s a team, among which its scratch is shared.
func (s *sorter[W]) recruit(r *rule, maxScratch, threads int) {
	if threads < 2 {
		return
	}
	s.arena.Limit(maxScratch / threads)
	s.team = append(s.team, s)
	for range threads - 1 {
		s.team = append(s.team, s.kit.sorter(r, maxScratch/threads, 1, 0))
	}
}

// lead has s sort p with the given team, of which it is the first.
func (s *sorter[W]) lead(team []*sorter[W], p piece[W]) {
	before := s.team
	s.team = team[:min(len(team), len(p.words)/s.params.ParallelMinKeys)]
	if len(s.team) < 2 {
		s.team = nil
	}
	s.sort(p)
	s.team = before
}

// sortBoth sorts two pieces, and divides any team between them by their sizes.
func (s *sorter[W]) sortBoth(a, b piece[W]) {
	if len(s.team) == 0 {
		s.sort(a)
		s.sort(b)
		return
	}
	s.sortBothInParallel([2]piece[W]{a, b})
}

func (s *sorter[W]) sortBothInParallel(pieces [2]piece[W]) {
	team, a, b := s.team, len(pieces[0].words), len(pieces[1].words)
	cut := int(0.5 + float64(len(team))*float64(a)/float64(max(a+b, 1)))
	if cut == 0 || cut == len(team) {
		s.lead(team, pieces[0])
		s.lead(team, pieces[1])
		return
	}
	teams := [2][]*sorter[W]{team[:cut], team[cut:]}
	onThreads(2, func(i int) { teams[i][0].lead(teams[i], pieces[i]) })
}

// cutsPerThread is how many chains of moves each thread gets on average. Their
// lengths vary widely, so it takes several to keep all threads busy.
const cutsPerThread = 16

func (s *sorter[W]) distributeInParallel(d distribution[W]) {
	first := len(s.edges)
	onThreads(d.stripes, d.classify)
	s.edges = d.plan(s.edges)

	// Taking out evenly spaced blocks cuts the long cycles into chains that
	// share no slot.
	cuts := min(d.stripes*cutsPerThread, len(d.source))
	spacing := len(d.source) / max(cuts, 1)
	isCut := func(slot int) bool { return slot%spacing == 0 && slot/spacing < cuts }
	for cut := range cuts {
		copy(d.saved[cut*d.block:], d.slot(cut*spacing))
	}
	shareTasks(d.stripes, cuts, func(_, cut int) {
		slot := cut * spacing
		for !isCut(int(d.source[slot])) {
			slot = d.pull(slot)
		}
		copy(d.slot(slot), d.saved[int(d.source[slot])/spacing*d.block:])
		d.source[slot] = int32(slot)
	})
	d.permute()
	d.settle(s.edges[first:])
}

// sortBucketsInParallel gives the whole team each bucket that would keep one
// thread busy for too long, and shares out the rest.
func (s *sorter[W]) sortBucketsInParallel(p piece[W], digit leaf.Digit[W], edges []int) {
	team := s.team
	bucket := func(i int) piece[W] { return p.bucket(digit, edges, i) }
	large := func(i int) bool { return edges[i+1]-edges[i] > len(p.words)/(2*len(team)) }
	for i := range len(edges) - 1 {
		if large(i) {
			s.lead(team, bucket(i))
		}
	}
	shareTasks(len(team), len(edges)-1, func(thread, i int) {
		if !large(i) {
			team[thread].lead(nil, bucket(i))
		}
	})
}
