package hypercube

import (
	"slices"
	"sort"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A bucketSorter sorts many keys that carry nothing, and exchanges them after the first radix
// pass of the local sort instead of after its last. All ranks make that pass by one digit,
// so the parts of a bucket that arrive need only be put side by side, and nothing is merged.
type bucketSorter[K Key] struct {
	*job
	keys   []K // encoded, from the pass until their buckets are sorted
	result []K // in the storage of keys, if that is long enough
	digit  *engine.Digit
	edges  []int           // where each of the caller's buckets starts, and the last ends
	cuts   []splitters.Cut // at those edges, over all ranks
	ends   []int64         // of the ranks' shares
}

// sortByBuckets returns the caller's share of the sorted keys.
func sortByBuckets[K Key](j *job, keys []K, digit *engine.Digit, d division[uint64]) ([]K, error) {
	s := bucketSorter[K]{
		job: j, keys: keys, result: keys, digit: digit,
		edges: make([]int, digit.Buckets()+1), ends: d.keysBefore(groupEnds(j.Size(), j.Size())),
	}
	// A rank that lacks keys has time for its page faults while the others make their pass.
	share := int(d.shares[j.Rank()])
	if share > len(keys) {
		s.result = scratch.Make[K](share)
	}
	s.result = s.result[:share]
	j.plan.Distribute(engine.KeysOf(keys), digit, s.edges)
	j.lap(&j.stats.Sort)

	route, err := s.findRoute()
	if err != nil {
		return nil, err
	}
	j.lap(&j.stats.Split)
	parts, err := s.exchange(route)
	if err != nil {
		return nil, err
	}
	j.lap(&j.stats.Exchange)
	s.sortBuckets(parts)
	return s.result, nil
}

// findRoute sorts the buckets in which a share ends, and finds the exact splitters there.
func (s *bucketSorter[K]) findRoute() (route ranks.Route, err error) {
	keys := engine.KeysOf(s.keys)
	run := splitters.Words(len(s.keys), keys.Word)
	if s.cuts, err = run.CutsAt(s.Comm, s.frame, s.edges); err != nil {
		return route, err
	}
	sorted := -1
	for _, end := range s.ends {
		if bucket := s.bucketAt(end); bucket > sorted && s.cuts[bucket].Keys < end {
			s.plan.SortEncoded(keys, s.digit, bucket, s.edges[bucket:bucket+2])
			sorted = bucket
		}
	}
	cuts, err := splitters.FindAmong(s.Comm, s.frame, &run, s.cuts, s.ends)
	if err != nil {
		return route, err
	}
	return routeToRanks(s.Comm, countsBetween(cuts), int64(len(s.result)))
}

// bucketAt returns the bucket of the key at a position among all, or beyond the last key
// the number of buckets.
func (s *bucketSorter[K]) bucketAt(position int64) int {
	return sort.Search(len(s.cuts), func(i int) bool { return s.cuts[i].Keys > position }) - 1
}

// bucketsOf returns the range of buckets that a rank's share has keys of.
func (s *bucketSorter[K]) bucketsOf(rank int) (first, end int) {
	var start int64
	if rank > 0 {
		start = s.ends[rank-1]
	}
	if start == s.ends[rank] {
		return 0, 0
	}
	return s.bucketAt(start), s.bucketAt(s.ends[rank]-1) + 1
}

// edgesFor returns the edges of a rank's buckets within the caller's keys for it, given where
// those lie.
func (s *bucketSorter[K]) edgesFor(rank, from, to int) []int {
	first, end := s.bucketsOf(rank)
	edges := make([]int, 0, end-first+1)
	for _, edge := range s.edges[first : end+1] {
		edges = append(edges, min(max(edge, from), to)-from)
	}
	return edges
}

// exchange moves the keys along a route, and returns the parts of the caller's share.
func (s *bucketSorter[K]) exchange(route ranks.Route) (bucketParts[K], error) {
	me, others := s.Rank(), route.Without(s.Rank())
	ownFrom, ownTo := ranks.Place(route.Out, me)
	own := bucketPart[K]{s.keys[ownFrom:ownTo], s.edgesFor(me, ownFrom, ownTo)}

	// New storage has room for one other rank's part, which then needs no buffer.
	arrivesInPlace := len(s.result) > len(s.keys) && len(others.In) == 1
	arrivals := s.result[len(own.keys):]
	if !arrivesInPlace {
		arrivals = scratch.Numbers[K](s.frame, len(arrivals))
	}
	requests := ranks.StartMoveAround(s.Comm, route, s.keys, arrivals, nil)
	edges, requests := s.startMoveEdges(route, len(own.edges), requests)
	s.stats.BytesSent += int64(route.Leaving(me)) * int64(raw.Size[K]())

	parts := bucketParts[K]{list: []bucketPart[K]{own}, firstAt: ownFrom}
	for _, p := range others.In {
		parts.list = append(parts.list, bucketPart[K]{arrivals[:p.Count], edges[:len(own.edges)]})
		arrivals, edges = arrivals[p.Count:], edges[len(own.edges):]
	}
	if arrivesInPlace {
		slices.Reverse(parts.list)
		parts.firstAt = len(own.keys)
	}
	return parts, comm.WaitAll(requests...)
}

// startMoveEdges starts to send the edges of each part that leaves along a route, and to
// receive those of each that arrives, which number so many. It appends its requests.
func (s *bucketSorter[K]) startMoveEdges(route ranks.Route, each int, requests []comm.Request) ([]int, []comm.Request) {
	var r ranks.Route
	var out []int
	from := 0
	for _, p := range route.Out {
		if p.Rank != s.Rank() {
			edges := s.edgesFor(p.Rank, from, from+p.Count)
			out, r.Out = append(out, edges...), append(r.Out, ranks.Part{Rank: p.Rank, Count: len(edges)})
		}
		from += p.Count
	}
	for _, p := range route.Without(s.Rank()).In {
		r.In = append(r.In, ranks.Part{Rank: p.Rank, Count: each})
	}
	in := make([]int, r.Arriving())
	return in, ranks.StartMove(s.Comm, r, out, in, requests)
}

// sortBuckets makes the result of its parts. One thread sorts each bucket as soon as it is
// joined, while it is in cache. Several must wait until no keys are in each other's way.
func (s *bucketSorter[K]) sortBuckets(parts bucketParts[K]) {
	first, _ := s.bucketsOf(s.Rank())
	result, edges, alone := engine.KeysOf(s.result), parts.joinedEdges(), s.plan.Threads <= 1
	for _, bucket := range parts.joinOrder(edges) {
		parts.join(s.result[edges[bucket]:], bucket)
		s.lap(&s.stats.Merge)
		if alone {
			s.plan.SortBuckets(result, s.digit, first+bucket, edges[bucket:bucket+2])
			s.lap(&s.stats.Sort)
		}
	}
	if !alone {
		s.plan.SortBuckets(result, s.digit, first, edges)
		s.lap(&s.stats.Sort)
	}
}
