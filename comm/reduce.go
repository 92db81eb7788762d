package comm

import (
	"slices"

	"github.com/lanesort/lanesort/internal/ranks/wire"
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
	this := call{Name: "Reduce", Root: root, Count: len(buf)}
	r, err := beginReduction[T](c, this, op, c.checkRank("root", root))
	if err != nil {
		return err
	}
	place := c.ring(-root)
	if place != 0 {
		buf = slices.Clone(buf)
	}
	var theirs []T
	for step := 1; step < c.Size(); step *= 2 {
		if place&step != 0 {
			return startSend(c, c.ring(-step), buf).Wait()
		}
		if place+step < c.Size() {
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
	r, err := beginReduction[T](c, call{Name: "Allreduce", Count: len(buf)}, op)
	if err != nil {
		return err
	}
	return wire.Allreduce(c.view(), buf, r.combine)
}

// Scan replaces each rank's buf with the element-wise combination of its own
// and all lower ranks'.
func Scan[T Number](c *Comm, buf []T, op Op) error {
	return ScanAny(c, buf, op)
}

// ScanAny is [Scan] for any type that op can combine, such as complex128 or [3]float64.
func ScanAny[T any](c *Comm, buf []T, op Op) error {
	r, err := beginReduction[T](c, call{Name: "Scan", Count: len(buf)}, op)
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
	r, err := beginReduction[T](c, call{Name: "Exscan", Count: len(buf)}, op)
	if err != nil {
		return err
	}
	inclusive := slices.Clone(buf)
	if err := scan(c, inclusive, r.combine); err != nil {
		return err
	}
	if c.Rank() == 0 {
		r.fillIdentity(buf)
	}
	return shift(c, 1, inclusive, buf)
}

func scan[T any](c *Comm, buf []T, combine combiner[T]) error {
	lower := make([]T, len(buf))
	for step := 1; step < c.Size(); step *= 2 {
		if err := shift(c, step, buf, lower); err != nil {
			return err
		}
		if c.Rank() >= step {
			combine(buf, lower, buf)
		}
	}
	return nil
}

// shift sends to the rank step above and receives from the rank step below,
// where there are such ranks.
func shift[T any](c *Comm, step int, send, recv []T) error {
	var sending, receiving Request
	if c.Rank() >= step {
		receiving = startRecv(c, c.Rank()-step, recv)
	}
	if c.Rank()+step < c.Size() {
		sending = startSend(c, c.Rank()+step, send)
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
	this := call{Name: "ReduceScatter", Count: n}
	r, err := beginReduction[T](c, this, op, c.checkBlocks("send", len(send), n))
	if err != nil {
		return err
	}
	// Block i of partial is bound for the rank i steps on. Each round hands the
	// farther blocks to a rank that is nearer to their owners.
	partial := slices.Concat(send[c.Rank()*n:], send[:c.Rank()*n])
	theirs := make([]T, c.Size()/2*n)
	for blocks := c.Size(); blocks > 1; {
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
