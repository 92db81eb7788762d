//go:build cgo && (mpi || mpich)

package mpi

import (
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
)

// chunkBytes is the most that one MPI call moves, since its counts are C ints.
// A message is any number of full chunks and then a shorter one, perhaps empty.
// Tests lower it.
var chunkBytes = 1 << 30

// A space is a comm.Space on an MPI communicator that nothing else uses.
//
// It never posts a receive before it knows the length of the message, because
// Open MPI can write past a buffer that is too short. Whoever waits probes for
// all messages, and the space matches them with receives itself.
type space struct {
	comm               communicator
	rank, size, maxTag int

	mu       sync.Mutex
	inbox    mailbox.Box[*arrival, *request]
	partial  map[int]*arrival // by source: messages that lack their last chunk
	requests []*request       // all there are, so that a dropped one keeps its pins

	// Free to use again, so that a steady state allocates nothing.
	idleRequests []*request
	idleArrivals []*arrival
}

// An arrival is a message that MPI holds for this rank.
type arrival struct {
	src, bytes int
	chunks     []chunk
}

type chunk struct {
	message message
	bytes   int
}

func newSpace(c communicator) *space {
	return &space{comm: c, rank: c.rank(), size: c.size(), maxTag: maxTag(), partial: map[int]*arrival{}}
}

func (s *space) Rank() int { return s.rank }
func (s *space) Size() int { return s.size }

func (s *space) Send(dst, tag int, data []byte) comm.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.newRequest(data)
	r.err = s.checkTag(tag)
	for r.err == nil {
		n := min(len(data), chunkBytes)
		r.add(s.comm.send(dst, tag, data[:n]))
		if data = data[n:]; n < chunkBytes {
			break
		}
	}
	return r
}

func (s *space) Recv(src, tag int, buf []byte) comm.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.newRequest(buf)
	if r.err = s.checkTag(tag); r.err == nil {
		r.buf, r.unmatched = buf, true
		if a, matched := s.inbox.Request(src, tag, r); matched {
			s.receive(a, r)
		}
	}
	return r
}

func (s *space) checkTag(tag int) error {
	if tag > s.maxTag {
		return fmt.Errorf("mpi: tag %d is above this MPI's limit of %d; Free some communicators", tag, s.maxTag)
	}
	return nil
}

func (s *space) Barrier() comm.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.newRequest(nil)
	r.add(s.comm.barrier())
	return r
}

// Bcast implements comm.Broadcaster.
func (s *space) Bcast(root int, buf []byte) comm.Request {
	if len(buf) > chunkBytes {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.newRequest(buf)
	r.add(s.comm.bcast(root, buf))
	return r
}

// Alltoall implements comm.Transposer.
func (s *space) Alltoall(send, recv []byte) comm.Request {
	if len(send) > chunkBytes {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.newRequest(send)
	r.pin(recv)
	r.add(s.comm.alltoall(send, recv, len(send)/s.size))
	return r
}

// arrive takes note of a chunk. Send starts all of a message's chunks at once,
// so none of another message from that source comes between them.
func (s *space) arrive(src, tag int, c chunk) {
	a := s.partial[src]
	if a == nil {
		if a = pop(&s.idleArrivals); a == nil {
			a = new(arrival)
		}
		*a = arrival{src: src, chunks: a.chunks[:0]}
	}
	a.chunks = append(a.chunks, c)
	a.bytes += c.bytes
	if c.bytes == chunkBytes {
		s.partial[src] = a
		return
	}
	delete(s.partial, src)
	if r, matched := s.inbox.Deliver(src, tag, a); matched {
		s.receive(a, r)
	}
}

// receive starts moving a into the buffer of r.
func (s *space) receive(a *arrival, r *request) {
	buf := r.buf
	if a.bytes != len(buf) {
		r.err = mailbox.LengthError(a.src, a.bytes, len(buf))
		buf = make([]byte, a.bytes) // MPI cannot drop a message unread
		r.pin(buf)
	}
	for _, c := range a.chunks {
		r.add(c.message.recv(buf[:c.bytes]))
		buf = buf[c.bytes:]
	}
	r.buf, r.unmatched = nil, false
	s.idleArrivals = append(s.idleArrivals, a)
}

// unfinished returns the number of requests that have not been waited for.
func (s *space) unfinished() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.requests) - len(s.idleRequests)
}

// pop removes the last element of a stack and returns it, or nil.
func pop[T any](stack *[]*T) *T {
	n := len(*stack)
	if n == 0 {
		return nil
	}
	top := (*stack)[n-1]
	*stack = (*stack)[:n-1]
	return top
}
