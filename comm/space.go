package comm

import "errors"

// AnySource is the source of a receive that takes a message from any rank.
const AnySource = -1

// ErrLength is wrapped by the error of a receive whose buffer is not as long
// as its message.
var ErrLength = errors.New("message and buffer differ in length")

// A Space moves bytes between a fixed set of ranks. It is all that a backend
// has to provide, and package commtest checks that it does so correctly.
//
// No method blocks. A buffer belongs to the space until its request has been
// waited for. Each rank has a Space value of its own, which must be safe for
// concurrent use. [Comm] passes only ranks in [0, Size) and tags in [0, 1<<28).
type Space interface {
	// Rank returns the caller's number, in [0, Size).
	Rank() int

	// Size returns the number of ranks.
	Size() int

	// Send starts sending data, which may be empty, to dst, which may be the
	// caller. It need not finish until dst has started a matching Recv.
	Send(dst, tag int, data []byte) Request

	// Recv starts receiving the next message that src, a rank or AnySource,
	// sends with this tag. Messages with one source and tag are matched in the
	// order sent, and receives in the order started. If the message is not
	// len(buf) bytes long, it is dropped, buf is left alone, and the receive
	// alone fails, with ErrLength.
	Recv(src, tag int, buf []byte) Request

	// Barrier returns a request that finishes once every rank has called it.
	Barrier() Request
}

// A Broadcaster is a [Space] with a faster way to do [Bcast] over all its ranks.
type Broadcaster interface {
	// Bcast starts copying root's buf to every other rank's, which is as long.
	// It may return nil, on every rank or on none, to leave the work to Comm.
	Bcast(root int, buf []byte) Request
}

// A Transposer is a [Space] with a faster way to do [Alltoall] over all its ranks.
type Transposer interface {
	// Alltoall starts sending the i-th of Size equal blocks of send to rank i,
	// and receiving the i-th block of recv from it. It may return nil, on every
	// rank or on none, to leave the work to Comm.
	Alltoall(send, recv []byte) Request
}

// A TagLimiter is a [Space] with fewer tags than [Comm] can use. A communicator
// takes 1<<17 of them, and Dup and Split fail when they run out.
type TagLimiter interface {
	// MaxTag returns the greatest tag, which is the same on every rank.
	MaxTag() int
}
