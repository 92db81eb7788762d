package comm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// Send sends data to rank dst, which takes it with [Recv] or [Irecv]. It may
// block until dst does so: ranks that send to each other need [Isend].
func Send[T any](c *Comm, dst, tag int, data []T) error { return Isend(c, dst, tag, data).Wait() }

// Recv fills buf with the next message that rank src sends with this tag. If
// the message has another length, it is dropped, buf is left alone, and the
// error wraps [ErrLength]. For an unknown length or source, see [RecvSized].
func Recv[T any](c *Comm, src, tag int, buf []T) error { return Irecv(c, src, tag, buf).Wait() }

// Isend starts a [Send]. Leave data alone until the request has been waited for.
func Isend[T any](c *Comm, dst, tag int, data []T) Request {
	if err := cmp.Or(checkType[T](), c.checkRank("destination", dst), checkTag(tag)); err != nil {
		return refused{fmt.Errorf("comm: send: %w", err)}
	}
	return c.Space().Send(c.view().SpaceRank(dst), c.view().SpaceTag(tag), raw.Bytes(data))
}

// Irecv starts a [Recv]. Leave buf alone until the request has been waited for.
func Irecv[T any](c *Comm, src, tag int, buf []T) Request {
	if err := cmp.Or(checkType[T](), c.checkRank("source", src), checkTag(tag)); err != nil {
		return refused{fmt.Errorf("comm: receive: %w", err)}
	}
	return c.Space().Recv(c.view().SpaceRank(src), c.view().SpaceTag(tag), raw.Bytes(buf))
}

// An envelope goes ahead of a sized message, so that the receiver can make
// room for it and address its sender. An empty message is its envelope alone.
type envelope struct {
	Mark        uint64 // envelopeMark: tells it from a plain message of its length
	Source      int    // among the context's ranks
	Count, Elem int
}

const envelopeMark = 0x9d5c_3e71_a6b8_f204

// SendSized is like [Send], for a receiver that calls [RecvSized].
func SendSized[T any](c *Comm, dst, tag int, data []T) error {
	return IsendSized(c, dst, tag, data).Wait()
}

// IsendSized starts a [SendSized].
func IsendSized[T any](c *Comm, dst, tag int, data []T) Request {
	if err := checkType[T](); err != nil {
		return refused{fmt.Errorf("comm: send: %w", err)}
	}
	head := Isend(c, dst, tag, []envelope{{envelopeMark, c.view().First() + c.Rank(), len(data), raw.Size[T]()}})
	if len(data)*raw.Size[T]() == 0 {
		return head
	}
	if !head.Test() {
		return sizedSend{head, Isend(c, dst, tag, data)}
	}
	if err := head.Wait(); err != nil {
		return refused{err} // a body with no envelope would be mistaken for one
	}
	return Isend(c, dst, tag, data)
}

type sizedSend struct{ head, body Request }

func (s sizedSend) Test() bool { return s.head.Test() && s.body.Test() }

func (s sizedSend) Wait() error {
	if err := s.head.Wait(); err != nil {
		return err // nobody will ask for the body
	}
	return s.body.Wait()
}

// RecvSized receives the next message that src, a rank or [AnySource], sends
// with [SendSized] and this tag, whatever its length. It returns the elements,
// in buf's storage if that has the capacity, and the rank that sent them.
func RecvSized[T any](c *Comm, src, tag int, buf []T) (data []T, from int, err error) {
	data, from, err = recvSized(c, src, tag, buf)
	if err != nil {
		return nil, 0, fmt.Errorf("comm: RecvSized: %w", err)
	}
	return data, from, nil
}

func recvSized[T any](c *Comm, src, tag int, buf []T) ([]T, int, error) {
	if err := cmp.Or(checkType[T](), checkTag(tag)); err != nil {
		return nil, 0, err
	}
	if src != AnySource {
		if err := c.checkRank("source", src); err != nil {
			return nil, 0, err
		}
		src = c.view().SpaceRank(src)
	}
	tag = c.view().SpaceTag(tag)

	head := make([]envelope, 1)
	if err := c.Space().Recv(src, tag, raw.Bytes(head)).Wait(); err != nil && !errors.Is(err, ErrLength) {
		return nil, 0, err
	}
	e := head[0]
	if e.Mark != envelopeMark {
		return nil, 0, errors.New("the message was not sent by SendSized")
	}

	// The body is taken even if it is unwanted, or its sender would wait for ever.
	from := e.Source - c.view().First()
	unwanted := c.checkRank("sender", from)
	if e.Elem != raw.Size[T]() {
		unwanted = fmt.Errorf("rank %d sent %d-byte elements, not %d-byte ones", from, e.Elem, raw.Size[T]())
	}
	takeBody := func(body []byte) error {
		if len(body) == 0 {
			return nil
		}
		return c.Space().Recv(c.view().SpaceRank(from), tag, body).Wait()
	}
	if unwanted != nil {
		return nil, 0, cmp.Or(takeBody(make([]byte, e.Count*e.Elem)), unwanted)
	}
	buf = resize(buf, e.Count)
	return buf, from, takeBody(raw.Bytes(buf))
}

// resize returns n elements, in buf's storage if they fit.
func resize[T any](buf []T, n int) []T {
	if n <= cap(buf) {
		return buf[:n]
	}
	return make([]T, n)
}

func startSend[T any](c *Comm, dst int, data []T) Request { return wire.Send(c.view(), dst, data) }
func startRecv[T any](c *Comm, src int, buf []T) Request  { return wire.Recv(c.view(), src, buf) }

func (c *Comm) ring(steps int) int { return c.view().Ring(steps) }
