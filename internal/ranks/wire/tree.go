package wire

import "math/bits"

// Allreduce combines in rank order, by recursive doubling. That needs a power
// of two, so among the first ranks each even one stands in for its odd neighbour.
func Allreduce[T any](v *View, buf []T, combine func(dst, a, b []T)) error {
	players := 1 << (bits.Len(uint(v.size)) - 1)
	pairs := v.size - players
	paired := v.rank < 2*pairs
	if paired && v.rank%2 == 1 {
		if err := Send(v, v.rank-1, buf).Wait(); err != nil {
			return err
		}
		return Recv(v, v.rank-1, buf).Wait()
	}

	theirs := make([]T, len(buf))
	player := v.rank - pairs
	if paired {
		player = v.rank / 2
		if err := Recv(v, v.rank+1, theirs).Wait(); err != nil {
			return err
		}
		combine(buf, buf, theirs)
	}
	for bit := 1; bit < players; bit *= 2 {
		partner := player ^ bit
		partner += min(partner, pairs) // its rank: each pair before it has one that sits out
		if err := waitAll(Recv(v, partner, theirs), Send(v, partner, buf)); err != nil {
			return err
		}
		if v.rank < partner {
			combine(buf, buf, theirs)
		} else {
			combine(buf, theirs, buf)
		}
	}
	if paired {
		return Send(v, v.rank+1, buf).Wait()
	}
	return nil
}

// Bcast passes buf down a binomial tree.
func Bcast[T any](v *View, root int, buf []T) error {
	place := v.Ring(-root)
	span := 1 << bits.Len(uint(v.size)) // of the caller's subtree
	if place != 0 {
		span = place & -place
		if err := Recv(v, v.Ring(-span), buf).Wait(); err != nil {
			return err
		}
	}
	var sends []Request
	for step := span / 2; step > 0; step /= 2 {
		if place+step < v.size {
			sends = append(sends, Send(v, v.Ring(step), buf))
		}
	}
	return waitAll(sends...)
}
