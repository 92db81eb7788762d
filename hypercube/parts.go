package hypercube

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A bucketPart is the keys that one rank gives to another, grouped by bucket.
type bucketPart[K Key] struct {
	keys  []K
	edges []int // where each of the receiver's buckets starts, and the last ends
}

// bucketParts make up a rank's result. The first of them may lie in its storage already.
type bucketParts[K Key] struct {
	list    []bucketPart[K]
	firstAt int // where the first lies, if it does
}

// joinedEdges returns the edges of the buckets in the result.
func (ps bucketParts[K]) joinedEdges() []int {
	edges := make([]int, len(ps.list[0].edges))
	for _, p := range ps.list {
		for i, edge := range p.edges {
			edges[i] += edge
		}
	}
	return edges
}

// joinOrder returns the buckets in an order in which none overwrites keys of the first part
// that are still needed. Those that end before the next one's keys go from the left, and the
// rest from the right.
func (ps bucketParts[K]) joinOrder(joinedEdges []int) []int {
	order, fromLeft := make([]int, len(joinedEdges)-1), 0
	for bucket := range order {
		order[bucket] = bucket
		if joinedEdges[bucket+1] <= ps.firstAt+ps.list[0].edges[bucket+1] {
			fromLeft = bucket + 1
		}
	}
	slices.Reverse(order[fromLeft:])
	return order
}

// join copies each part's keys of a bucket to dst, side by side.
func (ps bucketParts[K]) join(dst []K, bucket int) {
	for _, p := range ps.list {
		keys := p.keys[p.edges[bucket]:p.edges[bucket+1]]
		raw.Move(dst, keys)
		dst = dst[len(keys):]
	}
}
