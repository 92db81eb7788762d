package ranks

import (
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// A Part is a run of elements that goes to one rank, or comes from it.
type Part struct{ Rank, Count int }

// A Route is one rank's share in an exchange whose counts are known. Its parts
// lie end to end in the arrays that it moves. No rank has two in one direction.
type Route struct{ Out, In []Part }

// RouteTo returns the route on which the caller sends counts[i] elements to rank
// i. It is collective. Parts arrive in order of rank.
func RouteTo(c *comm.Comm, counts []int) (Route, error) {
	arriving := make([]int, c.Size())
	err := comm.Alltoall(c, counts, arriving)
	return Route{Out: Parts(counts), In: Parts(arriving)}, err
}

// Parts returns the part of each rank that has a positive count.
func Parts(counts []int) []Part {
	var parts []Part
	for rank, count := range counts {
		if count > 0 {
			parts = append(parts, Part{rank, count})
		}
	}
	return parts
}

// Overlaps lays runs of the given lengths end to end, one for each rank from
// firstRank on, and returns their parts that lie in [start, start+count).
func Overlaps(start, count int64, lengths []int64, firstRank int) []Part {
	var parts []Part
	var at int64
	for i, length := range lengths {
		if common := min(at+length, start+count) - max(at, start); common > 0 {
			parts = append(parts, Part{firstRank + i, int(common)})
		}
		at += length
	}
	return parts
}

// EvenShares divides n among the ranks, the first of which take the remainder.
func EvenShares(n int64, size int) []int64 {
	shares := make([]int64, size)
	for rank := range shares {
		shares[rank] = n / int64(size)
		if int64(rank) < n%int64(size) {
			shares[rank]++
		}
	}
	return shares
}

// Reshare returns a rank's route from one division of an array to another.
func Reshare(rank int, before, after []int64) Route {
	return Route{
		Out: Overlaps(Sum(before[:rank]), before[rank], after, 0),
		In:  Overlaps(Sum(after[:rank]), after[rank], before, 0),
	}
}

// Reversed returns the route that takes an answer to each element back.
func (r Route) Reversed() Route { return Route{Out: r.In, In: r.Out} }

// Without returns r less the parts that go to the given rank or come from it.
func (r Route) Without(rank int) Route {
	isThat := func(p Part) bool { return p.Rank == rank }
	return Route{slices.DeleteFunc(slices.Clone(r.Out), isThat), slices.DeleteFunc(slices.Clone(r.In), isThat)}
}

// Arriving returns the number of elements that the caller receives.
func (r Route) Arriving() int {
	total := 0
	for _, p := range r.In {
		total += p.Count
	}
	return total
}

// Leaving returns the number of elements that go to other ranks than the given one.
func (r Route) Leaving(rank int) int {
	total := 0
	for _, p := range r.Out {
		if p.Rank != rank {
			total += p.Count
		}
	}
	return total
}

// Move sends out and fills in along r, on a [Private] view. They must not overlap.
func Move[T any](c *comm.Comm, r Route, out, in []T) error {
	return comm.WaitAll(StartMove(c, r, out, in, nil)...)
}

// Forward is [Move] into an array that f lends.
func Forward[T any](c *comm.Comm, f *scratch.Frame, r Route, out []T) ([]T, error) {
	in := scratch.Borrow[T](f, r.Arriving())
	return in, Move(c, r, out, in)
}

// StartMove starts a [Move], and appends its requests.
func StartMove[T any](c *comm.Comm, r Route, out, in []T, requests []comm.Request) []comm.Request {
	var from, to []T // the caller's own part, which needs no message
	for _, p := range r.In {
		if p.Rank == c.Rank() {
			to = in[:p.Count]
		} else {
			requests = append(requests, comm.Irecv(c, p.Rank, moveTag, in[:p.Count]))
		}
		in = in[p.Count:]
	}
	for _, p := range r.Out {
		if p.Rank == c.Rank() {
			from = out[:p.Count]
		} else {
			requests = append(requests, comm.Isend(c, p.Rank, moveTag, out[:p.Count]))
		}
		out = out[p.Count:]
	}
	raw.Move(to, from)
	return requests
}

// StartSendSized starts to send a message whose length its receiver does not know, on a [Private] view.
func StartSendSized(c *comm.Comm, to int, message []byte) comm.Request {
	return comm.IsendSized(c, to, moveTag, message)
}

// RecvSized receives such a message, in the buffer if that has the room.
func RecvSized(c *comm.Comm, from int, buffer []byte) ([]byte, error) {
	message, _, err := comm.RecvSized(c, from, moveTag, buffer)
	return message, err
}
