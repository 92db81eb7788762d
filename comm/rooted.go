package comm

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// Bcast copies root's buf to every other rank's, which must be as long.
func Bcast[T any](c *Comm, root int, buf []T) error {
	if err := beginOn[T](c, call{Name: "Bcast", Root: root, Count: len(buf)}, c.checkRank("root", root)); err != nil {
		return err
	}
	if fast, ok := c.Space().(Broadcaster); ok && c.isWholeSpace() {
		if r := fast.Bcast(root, raw.Bytes(buf)); r != nil {
			return r.Wait()
		}
	}
	return wire.Bcast(c.view(), root, buf)
}

// Gather fills root's recv with every rank's send, in rank order. All sends
// must be equally long. Other ranks' recv is ignored.
func Gather[T any](c *Comm, root int, send, recv []T) error {
	problem := c.checkRank("root", root)
	if c.Rank() == root {
		problem = cmp.Or(c.checkBlocks("recv", len(recv), len(send)), checkApart(send, recv))
	}
	if err := beginOn[T](c, call{Name: "Gather", Root: root, Count: len(send)}, problem); err != nil {
		return err
	}
	return gather(c, root, send, equalBlocks(recv, len(send)))
}

// Gatherv returns, on root, every rank's send in rank order, and their lengths.
// On other ranks it returns nil slices.
func Gatherv[T any](c *Comm, root int, send, buf []T) (recv []T, counts []int, err error) {
	problem := c.checkRank("root", root)
	if c.Rank() == root {
		problem = checkApart(send, buf[:cap(buf)])
		counts = make([]int, c.Size())
	}
	if err := beginOn[T](c, call{Name: "Gatherv", Root: root}, problem); err != nil {
		return nil, nil, err
	}
	if err := gather(c, root, []int{len(send)}, equalBlocks(counts, 1)); err != nil {
		return nil, nil, err
	}
	if c.Rank() == root {
		recv = resize(buf, total(counts))
	}
	return recv, counts, gather(c, root, send, countedBlocks(recv, counts))
}

func gather[T any](c *Comm, root int, send []T, recv blocks[T]) error {
	if c.Rank() != root {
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
	if c.Rank() == root {
		problem = cmp.Or(c.checkBlocks("send", len(send), len(recv)), checkApart(send, recv))
	}
	if err := beginOn[T](c, call{Name: "Scatter", Root: root, Count: len(recv)}, problem); err != nil {
		return err
	}
	return scatter(c, root, equalBlocks(send, len(recv)), recv)
}

// Scatterv cuts root's send into pieces of the lengths in counts, and returns
// the i-th on rank i. Other ranks' send and counts are ignored.
func Scatterv[T any](c *Comm, root int, send []T, counts []int, buf []T) ([]T, error) {
	problem := c.checkRank("root", root)
	if c.Rank() == root {
		problem = cmp.Or(c.checkCounts(counts, len(send)), checkApart(send, buf[:cap(buf)]))
	}
	if err := beginOn[T](c, call{Name: "Scatterv", Root: root}, problem); err != nil {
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
	if c.Rank() != root {
		return startRecv(c, root, recv).Wait()
	}
	raw.Move(recv, send.of(root))
	return c.withEachPeer(func(step int, requests []Request) []Request {
		return append(requests, startSend(c, c.ring(step), send.of(c.ring(step))))
	})
}
