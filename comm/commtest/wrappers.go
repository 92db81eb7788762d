package commtest

import (
	"errors"
	"sync/atomic"

	"github.com/lanesort/lanesort/comm"
)

// The wrappers offer only the required operations of the space inside, so all
// of a collective's messages pass through them.

// A Counter is a space that counts one rank's traffic on another.
type Counter struct {
	comm.Space
	Sends, Recvs, BytesSent atomic.Int64
}

// Send counts a send and starts it.
func (c *Counter) Send(dst, tag int, data []byte) comm.Request {
	c.Sends.Add(1)
	c.BytesSent.Add(int64(len(data)))
	return c.Space.Send(dst, tag, data)
}

// Recv counts a receive and starts it.
func (c *Counter) Recv(src, tag int, buf []byte) comm.Request {
	c.Recvs.Add(1)
	return c.Space.Recv(src, tag, buf)
}

// ErrInjected is the error of the operation that [FailAt] makes fail.
var ErrInjected = errors.New("commtest: injected failure")

// FailAt returns a space like s, except that the caller's k-th Send, Recv or
// Barrier, counting from 0, does nothing and fails with [ErrInjected].
func FailAt(s comm.Space, k int) comm.Space {
	f := &failing{Space: s}
	f.left.Store(int64(k))
	return f
}

type failing struct {
	comm.Space
	left atomic.Int64 // operations before the one that fails
}

func (f *failing) due() bool { return f.left.Add(-1) == -1 }

func (f *failing) Send(dst, tag int, data []byte) comm.Request {
	if f.due() {
		return failed{ErrInjected}
	}
	return f.Space.Send(dst, tag, data)
}

func (f *failing) Recv(src, tag int, buf []byte) comm.Request {
	if f.due() {
		return failed{ErrInjected}
	}
	return f.Space.Recv(src, tag, buf)
}

func (f *failing) Barrier() comm.Request {
	if f.due() {
		return failed{ErrInjected}
	}
	return f.Space.Barrier()
}

// failed is the request of an operation that was never started.
type failed struct{ err error }

func (f failed) Wait() error { return f.err }
func (failed) Test() bool    { return true }
