//go:build cgo && (mpi || mpich)

package mpi

import (
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/journal"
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
	gate
	comm               communicator
	notes              communicator // of the same ranks, for inquiries, farewells and remarks
	rank, size, maxTag int

	closed   bool
	inbox    mailbox.Box[*arrival, *request]
	partial  map[int]*arrival // by source: messages that lack their last chunk
	requests []*request       // all there are, so that a dropped one keeps its pins

	// What has passed, so that a rank that leaves can be told from one that is slow.
	sent        []traffic // to each rank
	arrived     []int64   // chunks from each
	collectives int64
	unanswered  int // inquiries
	departures  map[int]departure
	leftovers   request // the operations that only close waits for

	// What tells a rank that is in another call from one that is slow.
	journals     journal.Shelf
	lastWatch    journal.Watch // of the last watched request that ended
	waits        int           // that have ended
	remark       [1]remark     // room for the one that is being read
	remarksRead  int64
	waitingSends []waitingSend   // of other ranks, whose messages have yet to arrive
	told, heard  map[notice]bool // the failures that went to each rank, and came from it

	// Free to use again, so that a steady state allocates nothing.
	idleRequests []*request
	idleArrivals []*arrival
}

// An arrival is a message that MPI holds for this rank.
type arrival struct {
	src, bytes int
	chunks     []chunk
	lastChunk  int64 // its number among all from src
}

type chunk struct {
	message message
	bytes   int
}

// unclosed holds the spaces in use, so that a dropped one keeps its pins.
var unclosed sync.Map

func newSpace(g gate, create func() (communicator, error)) (s *space, err error) {
	s = &space{gate: g, maxTag: maxTag(), partial: map[int]*arrival{}, departures: map[int]departure{}}
	if s.comm, err = create(); err != nil {
		return nil, err
	}
	if err := s.comm.returnErrors(); err != nil {
		return nil, err
	}
	if s.notes, err = s.comm.dup(); err != nil {
		return nil, err
	}
	s.rank, s.size, s.leftovers.space = s.comm.rank(), s.comm.size(), s
	s.sent, s.arrived = make([]traffic, s.size), make([]int64, s.size)
	s.journals.Spread, s.told, s.heard = s.spread, map[notice]bool{}, map[notice]bool{}
	unclosed.Store(s, nil)
	return s, nil
}

func (s *space) Rank() int { return s.rank }
func (s *space) Size() int { return s.size }

// MaxTag implements comm.TagLimiter.
func (s *space) MaxTag() int { return s.maxTag }

// enterOpen is enter, for an operation that is about to start.
func (s *space) enterOpen() error {
	err := s.enter()
	if err == nil && s.closed {
		s.exit()
		return mailbox.Returned("mpi", s.rank)
	}
	return err
}

func (s *space) abort(cause error) { abort(&comm.RankError{Rank: s.rank, Err: cause}) }

func (s *space) Send(dst, tag int, data []byte) comm.Request {
	if err := s.enterOpen(); err != nil {
		return refused{err}
	}
	defer s.exit()
	r := s.newRequest(data)
	r.peer, r.buf, r.sending, r.err = dst, data, true, s.checkTag(tag)
	for more := true; more && r.err == nil; {
		n := min(len(data), chunkBytes)
		r.add(s.comm.send(dst, tag, data[:n]))
		if r.err == nil {
			s.sent[dst].Chunks++
		}
		data, more = data[n:], n == chunkBytes
	}
	r.lastChunk = s.sent[dst].Chunks
	return r
}

func (s *space) Recv(src, tag int, buf []byte) comm.Request {
	if err := s.enterOpen(); err != nil {
		return refused{err}
	}
	defer s.exit()
	r := s.newRequest(buf)
	if r.err = s.checkTag(tag); r.err == nil {
		r.peer, r.buf, r.unmatched = src, buf, true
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

func (s *space) Barrier() comm.Request { return s.collective(nil, nil, s.comm.barrier) }

// Bcast implements comm.Broadcaster.
func (s *space) Bcast(root int, buf []byte) comm.Request {
	if len(buf) > chunkBytes {
		return nil
	}
	return s.collective(buf, nil, func() (operation, error) { return s.comm.bcast(root, buf) })
}

// Alltoall implements comm.Transposer.
func (s *space) Alltoall(send, recv []byte) comm.Request {
	if len(send) > chunkBytes {
		return nil
	}
	return s.collective(send, recv, func() (operation, error) { return s.comm.alltoall(send, recv, len(send)/s.size) })
}

// collective starts one of MPI's own, on the given buffers.
func (s *space) collective(send, recv []byte, start func() (operation, error)) comm.Request {
	if err := s.enterOpen(); err != nil {
		return refused{err}
	}
	defer s.exit()
	r := s.newRequest(send)
	r.pin(recv)
	s.collectives++
	r.collective = s.collectives
	r.add(start())
	return r
}

// arrive takes note of a chunk. Send starts all of a message's chunks at once,
// so none of another message from that source comes between them.
func (s *space) arrive(src, tag int, c chunk) {
	s.arrived[src]++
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
	a.lastChunk = s.arrived[src]
	if r, matched := s.inbox.Deliver(src, tag, a); matched {
		s.receive(a, r)
	}
}

// receive starts moving a into the buffer of r.
func (s *space) receive(a *arrival, r *request) {
	buf := r.buf
	if a.bytes != len(buf) {
		buf = make([]byte, a.bytes) // MPI cannot drop a message unread
		r.err = &mailbox.LengthError{Source: a.src, MessageBytes: a.bytes, BufferBytes: len(r.buf), Start: buf[:min(len(buf), mailbox.StartBytes)]}
		r.pin(buf)
	}
	for _, c := range a.chunks {
		r.add(c.message.recv(buf[:c.bytes]))
		buf = buf[c.bytes:]
	}
	r.buf, r.unmatched = nil, false
	s.idleArrivals = append(s.idleArrivals, a)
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
