package local

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
)

// A space is one rank's end of a world.
type space struct {
	world    *world
	rank     int
	gone     atomic.Bool // its body has ended
	barriers int         // how many it has started; guarded by world.barrier

	mu    sync.Mutex
	inbox mailbox.Box[*request, *request] // sends to this rank, and its receives
	idle  []*request                      // waited for, and free to use again
	alone *time.Timer                     // fails its receives from AnySource

	journals    journal.Shelf
	patrol      *time.Timer // looks into the requests that wait in its inbox
	isPatrolDue atomic.Bool
}

func (s *space) Rank() int { return s.rank }
func (s *space) Size() int { return len(s.world.ranks) }

func (s *space) Send(dst, tag int, data []byte) comm.Request {
	send, peer := s.newRequest(data), &s.world.ranks[dst]
	send.peer, send.holder = dst, peer
	peer.mu.Lock()
	if err := s.unreachable(dst); err != nil {
		peer.mu.Unlock()
		send.finish(err)
		return send
	}
	recv, matched := peer.inbox.Deliver(s.rank, tag, send)
	peer.mu.Unlock()
	if matched {
		transfer(send, recv)
	}
	return send
}

func (s *space) Recv(src, tag int, buf []byte) comm.Request {
	recv := s.newRequest(buf)
	recv.peer, recv.holder = src, s
	s.mu.Lock()
	if err := s.unreachable(src); err != nil {
		s.mu.Unlock()
		recv.finish(err)
		return recv
	}
	send, matched := s.inbox.Request(src, tag, recv)
	if src == comm.AnySource && !matched {
		s.giveUpIfAlone()
	}
	s.mu.Unlock()
	if matched {
		transfer(send, recv)
	}
	return recv
}

// unreachable returns why an operation of s with peer can never finish, or nil.
func (s *space) unreachable(peer int) error {
	return cmp.Or(s.world.unreachable(s.rank), s.world.unreachable(peer))
}

// giveUpIfAlone bounds the wait for AnySource once all other ranks have returned.
// The caller holds the lock.
func (s *space) giveUpIfAlone() {
	if s.alone != nil {
		s.alone.Stop()
	}
	if s.gone.Load() || s.world.running.Load() > 1 {
		return
	}
	s.alone = time.AfterFunc(mailbox.Patience, func() {
		s.mu.Lock()
		receives := s.inbox.Cancel(comm.AnySource)
		s.mu.Unlock()
		finishAll(receives, errors.New("local: every other rank has already returned"))
	})
}

func (s *space) Barrier() comm.Request {
	r := s.newRequest(nil)
	s.world.arrive(s, r)
	return r
}

// transfer finishes a matched pair. Whichever rank came second does the copy.
func transfer(send, recv *request) {
	var err error
	if len(send.buf) == len(recv.buf) {
		raw.Move(recv.buf, send.buf)
	} else {
		start := slices.Clone(send.buf[:min(len(send.buf), mailbox.StartBytes)])
		err = &mailbox.LengthError{Source: send.owner.rank, MessageBytes: len(send.buf), BufferBytes: len(recv.buf), Start: start}
	}
	send.finish(nil)
	recv.finish(err)
}

type request struct {
	owner  *space
	buf    []byte
	active bool       // started and not yet waited for
	result chan error // holds one value from finish until Wait

	peer      int
	holder    *space // in whose inbox it waits for its match
	watch     journal.Watch
	isWatched atomic.Bool // and so other goroutines may read watch
}

func (s *space) newRequest(buf []byte) *request {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		s.idle = append(s.idle, &request{owner: s, result: make(chan error, 1)})
	}
	r := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	r.buf, r.active = buf, true
	return r
}

func (r *request) finish(err error) { r.result <- err }

func finishAll(requests []*request, err error) {
	for _, r := range requests {
		r.finish(err)
	}
}

func (r *request) Test() bool { return len(r.result) > 0 }

func (r *request) Wait() error {
	if !r.active {
		panic("local: a request was waited for twice")
	}
	err := <-r.result
	r.buf, r.active = nil, false
	if r.isWatched.Load() {
		r.isWatched.Store(false)
	}
	r.owner.mu.Lock()
	defer r.owner.mu.Unlock()
	r.owner.idle = append(r.owner.idle, r)
	return err
}
