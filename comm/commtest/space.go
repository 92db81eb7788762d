package commtest

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

var spaceChecks = []check{
	{"message lengths", checkLengths},
	{"message order", checkOrder},
	{"tags", checkTags},
	{"any source", checkAnySource},
	{"wrong length", checkWrongLength},
	{"progress", checkProgress},
	{"barrier", checkBarrier},
}

// large is a length in int32s that transports do not send eagerly.
const large = 1 << 17

func checkLengths(c *comm.Comm) error {
	s, me := c.Space(), c.Rank()
	previous, next := neighbours(c)
	for _, n := range []int{0, 1, 1023, 1024, 1025, large} {
		for _, way := range []struct{ src, dst int }{{previous, next}, {me, me}} {
			got := make([]int32, n)
			send := s.Send(way.dst, 0, raw.Bytes(pattern(me, way.dst, n)))
			if n == large {
				runtime.GC() // only the space refers to the data now
			}
			err := comm.WaitAll(s.Recv(way.src, 0, raw.Bytes(got)), send)
			if err := cmp.Or(err, expect("message", got, pattern(way.src, me, n)...)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOrder mixes long and short messages, which transports carry differently,
// and waits for the last first.
func checkOrder(c *comm.Comm) error {
	s := c.Space()
	previous, next := neighbours(c)
	var requests []comm.Request
	var got, want [][]int32
	for i, n := range []int{large, 1, 1, large, 0, 1} {
		got, want = append(got, make([]int32, n)), append(want, pattern(previous, i, n))
		requests = append(requests, s.Recv(previous, 0, raw.Bytes(got[i])), s.Send(next, 0, raw.Bytes(pattern(c.Rank(), i, n))))
	}
	slices.Reverse(requests)
	err := comm.WaitAll(requests...)
	return cmp.Or(err, expect("messages", slices.Concat(got...), slices.Concat(want...)...))
}

func checkTags(c *comm.Comm) error {
	s := c.Space()
	previous, next := neighbours(c)
	tags := []int{0, 1, 1 << 15, 1<<22 + 1}
	var sends []comm.Request
	for i, tag := range tags {
		sends = append(sends, s.Send(next, tag, []byte{byte(i)}))
	}
	got := make([]byte, len(tags))
	for i, tag := range slices.Backward(tags) {
		if err := s.Recv(previous, tag, got[i:i+1]).Wait(); err != nil {
			return err
		}
	}
	return cmp.Or(comm.WaitAll(sends...), expect("messages", got, 0, 1, 2, 3))
}

func checkAnySource(c *comm.Comm) error {
	s := c.Space()
	var requests []comm.Request
	got, want := make([]int32, c.Size()), make([]int32, c.Size())
	for rank := range c.Size() {
		want[rank] = int32(rank)
		requests = append(requests,
			s.Recv(comm.AnySource, 0, raw.Bytes(got[rank:rank+1])),
			s.Send(rank, 0, raw.Bytes([]int32{int32(c.Rank())})))
	}
	if err := comm.WaitAll(requests...); err != nil {
		return err
	}
	slices.Sort(got)
	return expect("senders", got, want...)
}

func checkWrongLength(c *comm.Comm) error {
	s := c.Space()
	previous, next := neighbours(c)
	for _, n := range []struct{ sent, room int }{{2, 1}, {1, 2}, {0, 1}, {1, 0}, {large, large / 2}} {
		memory := make([]int32, n.room+n.sent)
		send := s.Send(next, 0, raw.Bytes(pattern(c.Rank(), next, n.sent)))
		if err := s.Recv(previous, 0, raw.Bytes(memory[:n.room])).Wait(); !errors.Is(err, comm.ErrLength) {
			return errors.Join(fmt.Errorf("%d elements into %d did not give ErrLength", n.sent, n.room), err)
		}
		if err := cmp.Or(send.Wait(), expect("the buffer and beyond", memory, make([]int32, len(memory))...)); err != nil {
			return err
		}
	}
	return nil
}

// checkProgress needs a receive to advance while only a send is being tested.
func checkProgress(c *comm.Comm) error {
	s := c.Space()
	previous, next := neighbours(c)
	got := make([]int32, large)
	recv := s.Recv(previous, 0, raw.Bytes(got))
	if err := s.Barrier().Wait(); err != nil {
		return err
	}
	send := s.Send(next, 0, raw.Bytes(pattern(c.Rank(), next, large)))
	for !send.Test() {
		runtime.Gosched()
	}
	if !send.Test() {
		return errors.New("a finished request became unfinished")
	}
	return cmp.Or(comm.WaitAll(send, recv), expect("message", got, pattern(previous, c.Rank(), large)...))
}

// checkBarrier keeps rank 0 out of a barrier until the others have tested it.
func checkBarrier(c *comm.Comm) error {
	s := c.Space()
	if c.Rank() == 0 {
		for rank := 1; rank < c.Size(); rank++ {
			if err := s.Recv(rank, 0, nil).Wait(); err != nil {
				return err
			}
		}
		return s.Barrier().Wait()
	}
	barrier := s.Barrier()
	time.Sleep(time.Millisecond)
	var early error
	if barrier.Test() {
		early = errors.New("it finished before rank 0 called it")
	}
	return cmp.Or(comm.WaitAll(s.Send(0, 0, nil), barrier), early)
}
