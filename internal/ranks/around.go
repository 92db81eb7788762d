package ranks

import "github.com/lanesort/lanesort/comm"

// Place returns where the part of a rank lies among some that are in order of rank, or
// where it would lie.
func Place(parts []Part, rank int) (from, to int) {
	for _, p := range parts {
		if p.Rank < rank {
			from += p.Count
		}
		if p.Rank <= rank {
			to += p.Count
		}
	}
	return from, to
}

// StartMoveAround is [StartMove], but leaves the caller's own part where it lies in out.
// In has no room for it. The parts must be in order of rank.
func StartMoveAround[T any](c *comm.Comm, r Route, out, in []T, requests []comm.Request) []comm.Request {
	requests = StartMove(c, Route{In: r.Without(c.Rank()).In}, nil, in, requests)
	for _, p := range r.Out {
		if p.Rank != c.Rank() {
			requests = append(requests, comm.Isend(c, p.Rank, moveTag, out[:p.Count]))
		}
		out = out[p.Count:]
	}
	return requests
}
