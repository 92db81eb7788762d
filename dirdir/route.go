package dirdir

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
)

// A route takes one element for each id to its bucket, or an answer back.
type route struct {
	c        *comm.Comm
	frame    *scratch.Frame // lends what arrives
	counts   []int          // for each bucket
	senders  []int          // to the caller's bucket
	received []int          // from each of them
}

// check returns an error on every rank unless their routes fit together, since
// they would otherwise wait for ever.
func (r route) check(elements int) error {
	if err := r.c.Agree(r.checkOwn(elements)); err != nil {
		return err
	}
	// Each message is hashed, and added by its sender and subtracted by its receiver. So
	// one sum tells whether all match, where a list of them would need an exchange.
	balance := make([]uint64, 1)
	message := func(from, to, count int) uint64 {
		if count == 0 {
			return 0 // none is sent
		}
		return rand.NewPCG(uint64(from)<<32|uint64(to), uint64(count)).Uint64()
	}
	for bucket, count := range r.counts {
		balance[0] += message(r.c.Rank(), bucket, count)
	}
	for i, sender := range r.senders {
		balance[0] -= message(sender, r.c.Rank(), r.received[i])
	}
	if err := comm.Allreduce(r.c, balance, comm.Sum); err != nil {
		return err
	}
	if balance[0] != 0 {
		return errors.New("dirdir: what the ranks send is not what they expect to receive")
	}
	return nil
}

func (r route) checkOwn(elements int) error {
	if err := checkCounts(r.c, r.counts); err != nil {
		return err
	}
	if sum(r.counts) != elements || len(r.senders) != len(r.received) {
		return fmt.Errorf("dirdir: %d ids counted as %d, or %d senders with %d counts", elements, sum(r.counts), len(r.senders), len(r.received))
	}
	for i, sender := range r.senders {
		if sender < 0 || sender >= r.c.Size() || r.received[i] < 0 {
			return fmt.Errorf("dirdir: %d ids expected from rank %d, of %d", r.received[i], sender, r.c.Size())
		}
	}
	return nil
}

// forward takes elements, grouped by bucket, there.
func forward[T any](r route, elements []T) ([]T, error) {
	arrived := scratch.Borrow[T](r.frame, sum(r.received))
	return arrived, transfer(r.c, parts(r.buckets(), r.counts, elements), parts(r.senders, r.received, arrived))
}

// answer takes an element for each that arrived back to its sender.
func answer[T any](r route, answers []T) ([]T, error) {
	returned := scratch.Borrow[T](r.frame, sum(r.counts))
	return returned, transfer(r.c, parts(r.senders, r.received, answers), parts(r.buckets(), r.counts, returned))
}

func (r route) buckets() []int { return distinct.Identity(r.frame, len(r.counts)) }

// owners returns the sender of each element that arrives.
func (r route) owners() []int {
	owners := scratch.Borrow[int](r.frame, sum(r.received))
	for _, p := range parts(r.senders, r.received, owners) {
		for i := range p.elements {
			p.elements[i] = p.rank
		}
	}
	return owners
}

// A part is the elements that go to one rank, or come from it.
type part[T any] struct {
	rank     int
	elements []T
}

// parts cuts elements into the given counts, and leaves out the empty ones.
func parts[T any](ranks, counts []int, elements []T) (cut []part[T]) {
	for i, n := range counts {
		if n > 0 {
			cut, elements = append(cut, part[T]{ranks[i], elements[:n]}), elements[n:]
		}
	}
	return cut
}

func transfer[T any](c *comm.Comm, out, in []part[T]) error {
	var requests []comm.Request
	var from, to []T // the caller's own part, which needs no message
	for _, p := range in {
		if p.rank == c.Rank() {
			to = p.elements
		} else {
			requests = append(requests, comm.Irecv(c, p.rank, routeTag, p.elements))
		}
	}
	for _, p := range out {
		if p.rank == c.Rank() {
			from = p.elements
		} else {
			requests = append(requests, comm.Isend(c, p.rank, routeTag, p.elements))
		}
	}
	copy(to, from)
	return comm.WaitAll(requests...)
}
