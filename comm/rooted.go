package comm

import (
	"cmp"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Bcast copies root's buf to every other rank's, which must be as long.
func Bcast[T any](c *Comm, root int, buf []T) error {
	if err := beginOn[T](c, call{Name: named("Bcast"), Root: root, Count: len(buf)}, c.checkRank("root", root)); err != nil {
		return err
	}
	if fast, ok := c.space.(Broadcaster); ok && c.isWholeSpace() {
		if r := fast.Bcast(root, raw.Bytes(buf)); r != nil {
			return r.Wait()
		}
	}
	return bcast(c, root, buf)
}

// bcast passes buf down a binomial tree.
func bcast[T any](c *Comm, root int, buf []T) error {
	place := c.ring(-root)
	span := 1 << bits.Len(uint(c.size)) // of the caller's subtree
	if place != 0 {
		span = place & -place
		if err := startRecv(c, c.ring(-span), buf).Wait(); err != nil {
			return err
		}
	}
	var sends []Request
	for step := span / 2; step > 0; step /= 2 {
		if place+step < c.size {
			sends = append(sends, startSend(c, c.ring(step), buf))
		}
	}
	return WaitAll(sends...)
}

// Gather fills root's recv with every rank's send, in rank order. All sends
// must be equally long. Other ranks' recv is ignored.
func Gather[T any](c *Comm, root int, send, recv []T) error {
	problem := c.checkRank("root", root)
	if c.rank == root {
		problem = cmp.Or(c.checkBlocks("recv", len(recv), len(send)), checkApart(send, recv))
	}
	if err := beginOn[T](c, call{Name: named("Gather"), Root: root, Count: len(send)}, problem); err != nil {
		return err
	}
	return gather(c, root, send, equalBlocks(recv, len(send)))
}

// Gatherv returns, on root, every rank's send in rank order, and their lengths.
// On other ranks it returns nil slices.
func Gatherv[T any](c *Comm, root int, send, buf []T) (recv []T, counts []int, err error) {
	problem := c.checkRank("root", root)
	if c.rank == root {
		problem = checkApart(send, buf[:cap(buf)])
		counts = make([]int, c.size)
	}
	if err := beginOn[T](c, call{Name: named("Gatherv"), Root: root}, problem); err != nil {
		return nil, nil, err
	}
	if err := gather(c, root, []int{len(send)}, equalBlocks(counts, 1)); err != nil {
		return nil, nil, err
	}
	if c.rank == root {
		recv = resize(buf, total(counts))
	}
	return recv, counts, gather(c, root, send, countedBlocks(recv, counts))
}

func gather[T any](c *Comm, root int, send []T, recv blocks[T]) error {
	if c.rank != root {
		return startSend(c, root, send).Wait()
	}
	raw.Move(recv.of(root), send)
	return c.withEachPeer(func(step int, requests []Request) []Request {
		return append(requests, startRecv(c, c.ring(step), recv.of(c.ring(step))))
	})
}

// Scatter fills rank i's recv with the i-th of Size equal blocks of root's
// send. Other ranks' send is ignored.
func Scatter[T any](c *Comm, root int, send, recv []T) error {
	problem := c.checkRank("root", root)
	if c.rank == root {
		problem = cmp.Or(c.checkBlocks("send", len(send), len(recv)), checkApart(send, recv))
	}
	if err := beginOn[T](c, call{Name: named("Scatter"), Root: root, Count: len(recv)}, problem); err != nil {
		return err
	}
	return scatter(c, root, equalBlocks(send, len(recv)), recv)
}

// Scatterv cuts root's send into pieces of the lengths in counts, and returns
// the i-th on rank i. Other ranks' send and counts are ignored.
func Scatterv[T any](c *Comm, root int, send []T, counts []int, buf []T) ([]T, error) {
	problem := c.checkRank("root", root)
	if c.rank == root {
		problem = cmp.Or(c.checkCounts(counts, len(send)), checkApart(send, buf[:cap(buf)]))
	}
	if err := beginOn[T](c, call{Name: named("Scatterv"), Root: root}, problem); err != nil {
		return nil, err
	}
	count := make([]int, 1)
	if err := scatter(c, root, equalBlocks(counts, 1), count); err != nil {
		return nil, err
	}
	recv := resize(buf, count[0])
	return recv, scatter(c, root, countedBlocks(send, counts), recv)
}

func scatter[T any](c *Comm, root int, send blocks[T], recv []T) error {
	if c.rank != root {
		return startRecv(c, root, recv).Wait()
	}
	raw.Move(recv, send.of(root))
	return c.withEachPeer(func(step int, requests []Request) []Request {
		return append(requests, startSend(c, c.ring(step), send.of(c.ring(step))))
	})
}
