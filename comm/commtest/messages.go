package commtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/comm"
)

var messageChecks = []check{
	{"sized messages", checkSized},
	{"WaitAny", checkWaitAny},
}

var groupChecks = []check{
	{"Split", checkSplit},
	{"Range", checkRange},
	{"separate traffic", checkSeparation},
	{"concurrent use", checkConcurrency},
}

func checkSized(c *comm.Comm) error {
	message := func(from, to int) []int32 { return pattern(from, to, (from+to)%3*5000) }
	var sends []comm.Request
	for rank := range c.Size() {
		sends = append(sends, comm.IsendSized(c, rank, comm.MaxTag, message(c.Rank(), rank)))
	}
	seen := make([]bool, c.Size())
	for range c.Size() {
		got, from, err := comm.RecvSized[int32](c, comm.AnySource, comm.MaxTag, nil)
		if err := cmp.Or(err, expect("message", got, message(from, c.Rank())...)); err != nil {
			return err
		}
		if seen[from] {
			return fmt.Errorf("two messages from rank %d", from)
		}
		seen[from] = true
	}
	return comm.WaitAll(sends...)
}

// checkWaitAny sends the message of the first request only after the second's.
func checkWaitAny(c *comm.Comm) error {
	previous, next := neighbours(c)
	got := make([]int32, 2)
	receives := []comm.Request{comm.Irecv(c, previous, 0, got[:1]), comm.Irecv(c, previous, 1, got[1:])}
	for tag := 1; tag >= 0; tag-- {
		send := comm.Isend(c, next, tag, []int32{int32(10 + tag)})
		i, err := comm.WaitAny(receives)
		if err := cmp.Or(err, expect("index", []int{i}, tag)); err != nil {
			return err
		}
		if err := cmp.Or(send.Wait(), c.Barrier()); err != nil {
			return err
		}
	}
	i, err := comm.WaitAny(receives)
	return cmp.Or(err, expect("index of none", []int{i}, -1), expect("messages", got, 10, 11))
}

// checkMembers checks that the ranks of part are the given ranks of c.
func checkMembers(c, part *comm.Comm, want []int) error {
	got := make([]int, part.Size())
	if err := comm.Allgather(part, []int{c.Rank()}, got); err != nil {
		return err
	}
	if err := expect("members", got, want...); err != nil {
		return err
	}
	return runAll(part, messageChecks, collectiveChecks)
}

func runAll(c *comm.Comm, lists ...[]check) error {
	for _, list := range lists {
		for _, check := range list {
			if err := check.run(c); err != nil {
				return fmt.Errorf("%s: %w", check.name, err)
			}
		}
	}
	return c.Barrier()
}

func checkSplit(c *comm.Comm) error {
	part, err := c.Split(c.Rank()%2, -c.Rank())
	if err != nil {
		return err
	}
	defer part.Free()
	var want []int
	for rank := c.Size() - 1; rank >= 0; rank-- {
		if rank%2 == c.Rank()%2 {
			want = append(want, rank)
		}
	}
	return checkMembers(c, part, want)
}

func checkRange(c *comm.Comm) error {
	lo, hi := 0, c.Size()/3
	if c.Rank() >= hi {
		lo, hi = hi, c.Size()
	}
	var want []int
	for rank := lo; rank < hi; rank++ {
		want = append(want, rank)
	}
	return checkMembers(c, c.Range(lo, hi), want)
}

// checkSeparation has messages with one source and tag under way on three
// communicators during a collective, and receives them in the opposite order.
func checkSeparation(c *comm.Comm) error {
	dup, err := c.Dup()
	if err != nil {
		return err
	}
	defer dup.Free()
	previous, next := neighbours(c)
	comms := []*comm.Comm{c, c.Library(), dup}
	var sends []comm.Request
	for i, on := range comms {
		sends = append(sends, comm.Isend(on, next, 0, []int{i}))
	}
	ranks := []int{1}
	if err := comm.Allreduce(c.Library(), ranks, comm.Sum); err != nil {
		return err
	}
	got := make([]int, len(comms))
	for i, on := range slices.Backward(comms) {
		if err := comm.Recv(on, previous, 0, got[i:i+1]); err != nil {
			return err
		}
	}
	return cmp.Or(comm.WaitAll(sends...), expect("sum", ranks, c.Size()), expect("messages", got, 0, 1, 2))
}

func checkConcurrency(c *comm.Comm) error {
	dup, err := c.Dup()
	if err != nil {
		return err
	}
	defer dup.Free()
	var other sync.WaitGroup
	var otherErr error
	other.Go(func() { otherErr = checkAllToAll(dup) })
	err = checkAllToAll(c)
	other.Wait()
	return errors.Join(err, otherErr)
}
