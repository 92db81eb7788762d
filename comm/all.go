package comm

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Allgather fills every rank's recv with all ranks' send, in rank order. All
// sends must be equally long. A rank's send may be part of its recv.
func Allgather[T any](c *Comm, send, recv []T) error {
	this := call{Name: "Allgather", Count: len(send)}
	if err := beginOn[T](c, this, c.checkBlocks("recv", len(recv), len(send))); err != nil {
		return err
	}
	return allgather(c, send, equalBlocks(recv, len(send)))
}

// Allgatherv returns all ranks' send, in rank order, and their lengths.
func Allgatherv[T any](c *Comm, send, buf []T) (recv []T, counts []int, err error) {
	if err := beginOn[T](c, call{Name: "Allgatherv"}); err != nil {
		return nil, nil, err
	}
	counts = make([]int, c.Size())
	if err := allgather(c, []int{len(send)}, equalBlocks(counts, 1)); err != nil {
		return nil, nil, err
	}
	recv = resize(buf, total(counts))
	return recv, counts, allgather(c, send, countedBlocks(recv, counts))
}

// allgather is Bruck's algorithm. A rank holds the blocks from its own onwards,
// wrapping round, and doubles their number in each round.
func allgather[T any](c *Comm, send []T, recv blocks[T]) error {
	raw.Move(recv.of(c.Rank()), send)
	var requests []Request
	start := func(op func(*Comm, int, []T) Request, peer, first, count int) {
		end := first + count
		for _, part := range [][]T{recv.span(first, min(end, c.Size())), recv.span(0, max(end-c.Size(), 0))} {
			if len(part) > 0 {
				requests = append(requests, op(c, peer, part))
			}
		}
	}
	for held := 1; held < c.Size(); held *= 2 {
		count := min(held, c.Size()-held)
		requests = requests[:0]
		start(startRecv, c.ring(held), c.ring(held), count)
		start(startSend, c.ring(-held), c.Rank(), count)
		if err := WaitAll(requests...); err != nil {
			return err
		}
	}
	return nil
}

// Alltoall sends the i-th of Size equal blocks of send to rank i, and fills the
// i-th block of recv from it.
func Alltoall[T any](c *Comm, send, recv []T) error {
	n := len(send) / c.Size()
	err := beginOn[T](c, call{Name: "Alltoall", Count: len(send)},
		c.checkBlocks("send", len(send), n), c.checkBlocks("recv", len(recv), n), checkApart(send, recv))
	if err != nil {
		return err
	}
	return alltoallEqual(c, send, recv)
}

// Alltoallv cuts send into pieces of the lengths in counts, and sends the i-th
// to rank i. It returns the pieces received, in rank order, and their lengths.
func Alltoallv[T any](c *Comm, send []T, counts []int, buf []T) (recv []T, recvCounts []int, err error) {
	err = beginOn[T](c, call{Name: "Alltoallv"}, c.checkCounts(counts, len(send)), checkApart(send, buf[:cap(buf)]))
	if err != nil {
		return nil, nil, err
	}
	recvCounts = make([]int, c.Size())
	if err := alltoallEqual(c, counts, recvCounts); err != nil {
		return nil, nil, err
	}
	recv = resize(buf, total(recvCounts))
	return recv, recvCounts, alltoall(c, countedBlocks(send, counts), countedBlocks(recv, recvCounts))
}

func alltoallEqual[T any](c *Comm, send, recv []T) error {
	if fast, ok := c.Space().(Transposer); ok && c.isWholeSpace() {
		if r := fast.Alltoall(raw.Bytes(send), raw.Bytes(recv)); r != nil {
			return r.Wait()
		}
	}
	n := len(send) / c.Size()
	if c.Size() >= manyRanks && n*raw.Size[T]() <= shortBlockBytes {
		return alltoallShort(c, send, recv, n)
	}
	return alltoall(c, equalBlocks(send, n), equalBlocks(recv, n))
}

// From manyRanks on, blocks of up to shortBlockBytes cost less to forward than
// a message to each rank does.
const manyRanks, shortBlockBytes = 8, 256

// alltoallShort is Bruck's algorithm, for blocks of n elements. Block i of held
// has i ranks to go in all, and each round takes it by one bit of that distance.
func alltoallShort[T any](c *Comm, send, recv []T, n int) error {
	held := equalBlocks(slices.Concat(send[c.Rank()*n:], send[:c.Rank()*n]), n)
	out, in := make([]T, 0, c.Size()/2*n), make([]T, c.Size()/2*n)
	for bit := 1; bit < c.Size(); bit *= 2 {
		// Both loops visit the blocks whose number has this bit.
		out = out[:0]
		for i := bit; i < c.Size(); i = (i + 1) | bit {
			out = append(out, held.of(i)...)
		}
		arrived := in[:len(out)]
		if err := WaitAll(startRecv(c, c.ring(-bit), arrived), startSend(c, c.ring(bit), out)); err != nil {
			return err
		}
		for i := bit; i < c.Size(); i = (i + 1) | bit {
			arrived = arrived[copy(held.of(i), arrived):]
		}
	}
	for i := range c.Size() {
		copy(recv[c.ring(-i)*n:], held.of(i))
	}
	return nil
}

func alltoall[T any](c *Comm, send, recv blocks[T]) error {
	raw.Move(recv.of(c.Rank()), send.of(c.Rank()))
	return c.withEachPeer(func(step int, requests []Request) []Request {
		if src := c.ring(-step); len(recv.of(src)) > 0 {
			requests = append(requests, startRecv(c, src, recv.of(src)))
		}
		if dst := c.ring(step); len(send.of(dst)) > 0 {
			requests = append(requests, startSend(c, dst, send.of(dst)))
		}
		return requests
	})
}

// peersAtOnce is enough to hide latency, yet keeps the queues short that a
// space searches to match a message.
const peersAtOnce = 32

// withEachPeer calls start for each distance from 1 to Size-1, and waits for
// the requests that it appends.
func (c *Comm) withEachPeer(start func(step int, requests []Request) []Request) error {
	var requests []Request
	for step := 1; step < c.Size(); step++ {
		requests = start(step, requests)
		if step%peersAtOnce == 0 {
			if err := WaitAll(requests...); err != nil {
				return err
			}
			requests = requests[:0]
		}
	}
	return WaitAll(requests...)
}
