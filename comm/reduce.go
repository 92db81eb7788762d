package comm

import (
	"math/bits"
	"slices"
)

// The reductions combine in an order that depends only on the number of ranks,
// so floating-point results repeat from run to run and from space to space.

// Reduce replaces root's buf with the element-wise combination of all ranks'.
// The other ranks' are left alone.
func Reduce[T Number](c *Comm, root int, buf []T, op Op) error {
	return ReduceAny(c, root, buf, op)
}

// ReduceAny is [Reduce] for any type that op can combine, such as complex128 or [3]float64.
func ReduceAny[T any](c *Comm, root int, buf []T, op Op) error {
	this := call{Name: named("Reduce"), Root: root, Count: len(buf), Op: op}
	r, err := beginReduction[T](c, this, c.checkRank("root", root))
	if err != nil {
		return err
	}
	place := c.ring(-root)
	if place != 0 {
		buf = slices.Clone(buf)
	}
	var theirs []T
	for step := 1; step < c.size; step *= 2 {
		if place&step != 0 {
			return startSend(c, c.ring(-step), buf).Wait()
		}
		if place+step < c.size {
			theirs = resize(theirs, len(buf))
			if err := startRecv(c, c.ring(step), theirs).Wait(); err != nil {
				return err
			}
			r.combine(buf, buf, theirs)
		}
	}
	return nil
}

// Allreduce replaces every rank's buf with the element-wise combination of all
// ranks'. They all get the same bits.
func Allreduce[T Number](c *Comm, buf []T, op Op) error {
	return AllreduceAny(c, buf, op)
}

// AllreduceAny is [Allreduce] for any type that op can combine, such as complex128 or [3]float64.
func AllreduceAny[T any](c *Comm, buf []T, op Op) error {
	r, err := beginReduction[T](c, call{Name: named("Allreduce"), Count: len(buf), Op: op})
	if err != nil {
		return err
	}
	return allreduce(c, buf, r.combine)
}

// allreduce combines in rank order, by recursive doubling. That needs a power
// of two, so among the first ranks each even one stands in for its odd neighbour.
func allreduce[T any](c *Comm, buf []T, combine combiner[T]) error {
	players := 1 << (bits.Len(uint(c.size)) - 1)
	pairs := c.size - players
	paired := c.rank < 2*pairs
	if paired && c.rank%2 == 1 {
		if err := startSend(c, c.rank-1, buf).Wait(); err != nil {
			return err
		}
		return startRecv(c, c.rank-1, buf).Wait()
	}

	theirs := make([]T, len(buf))
	player := c.rank - pairs
	if paired {
		player = c.rank / 2
		if err := startRecv(c, c.rank+1, theirs).Wait(); err != nil {
			return err
		}
		combine(buf, buf, theirs)
	}
	for bit := 1; bit < players; bit *= 2 {
		partner := player ^ bit
		partner += min(partner, pairs) // its rank: each pair before it has one that sits out
		if err := WaitAll(startRecv(c, partner, theirs), startSend(c, partner, buf)); err != nil {
			return err
		}
		if c.rank < partner {
			combine(buf, buf, theirs)
		} else {
			combine(buf, theirs, buf)
		}
	}
	if paired {
		return startSend(c, c.rank+1, buf).Wait()
	}
	return nil
}

// Scan replaces each rank's buf with the element-wise combination of its own
// and all lower ranks'.
func Scan[T Number](c *Comm, buf []T, op Op) error {
	return ScanAny(c, buf, op)
}

// ScanAny is [Scan] for any type that op can combine, such as complex128 or [3]float64.
func ScanAny[T any](c *Comm, buf []T, op Op) error {
	r, err := beginReduction[T](c, call{Name: named("Scan"), Count: len(buf), Op: op})
	if err != nil {
		return err
	}
	return scan(c, buf, r.combine)
}

// Exscan is like [Scan] but leaves out the rank's own buf. Rank 0 gets the
// identity of op: 0 for Sum, 1 for Prod, and the greatest value of T for Min
// and the least for Max, which for floats are the infinities.
func Exscan[T Number](c *Comm, buf []T, op Op) error {
	return ExscanAny(c, buf, op)
}

// ExscanAny is [Exscan] for any type that op can combine, such as complex128 or [3]float64.
func ExscanAny[T any](c *Comm, buf []T, op Op) error {
	r, err := beginReduction[T](c, call{Name: named("Exscan"), Count: len(buf), Op: op})
	if err != nil {
		return err
	}
	inclusive := slices.Clone(buf)
	if err := scan(c, inclusive, r.combine); err != nil {
		return err
	}
	if c.rank == 0 {
		r.fillIdentity(buf)
	}
	return shift(c, 1, inclusive, buf)
}

func scan[T any](c *Comm, buf []T, combine combiner[T]) error {
	lower := make([]T, len(buf))
	for step := 1; step < c.size; step *= 2 {
		if err := shift(c, step, buf, lower); err != nil {
			return err
		}
		if c.rank >= step {
			combine(buf, lower, buf)
		}
	}
	return nil
}

// shift sends to the rank step above and receives from the rank step below,
// where there are such ranks.
func shift[T any](c *Comm, step int, send, recv []T) error {
	var sending, receiving Request
	if c.rank >= step {
		receiving = startRecv(c, c.rank-step, recv)
	}
	if c.rank+step < c.size {
		sending = startSend(c, c.rank+step, send)
	}
	return WaitAll(receiving, sending)
}

// ReduceScatter combines all ranks' send element-wise, and leaves the i-th of
// Size equal blocks of the result in rank i's recv.
func ReduceScatter[T Number](c *Comm, send, recv []T, op Op) error {
	return ReduceScatterAny(c, send, recv, op)
}

// ReduceScatterAny is [ReduceScatter] for any type that op can combine, such as complex128 or [3]float64.
func ReduceScatterAny[T any](c *Comm, send, recv []T, op Op) error {
	n := len(recv)
	this := call{Name: named("ReduceScatter"), Count: n, Op: op}
	r, err := beginReduction[T](c, this, c.checkBlocks("send", len(send), n))
	if err != nil {
		return err
	}
	// Block i of partial is bound for the rank i steps on. Each round hands the
	// farther blocks to a rank that is nearer to their owners.
	partial := slices.Concat(send[c.rank*n:], send[:c.rank*n])
	theirs := make([]T, c.size/2*n)
	for blocks := c.size; blocks > 1; {
		keep := (blocks + 1) / 2
		far := partial[keep*n : blocks*n]
		theirs = theirs[:len(far)]
		if err := WaitAll(startRecv(c, c.ring(-keep), theirs), startSend(c, c.ring(keep), far)); err != nil {
			return err
		}
		r.combine(partial[:len(far)], partial, theirs)
		blocks = keep
	}
	copy(recv, partial)
	return nil
}
