//go:build cgo && (mpi || mpich)

package mpi

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// A request is guarded by its space's gate.
type request struct {
	space     *space
	active    bool           // started and not yet waited for
	unmatched bool           // a receive whose message has not arrived
	buf       []byte         // of such a receive, or of a send
	ops       []operation    // still under way
	pins      runtime.Pinner // MPI uses the buffers after the calls return
	err       error

	// What it waits for, and since when.
	peer       int
	sending    bool
	lastChunk  int64 // of a send, among all to its peer; or 0
	collective int64 // its number among MPI's own, from 1; or 0
	stalled    time.Time
	watch      journal.Watch
	claimedAt  int64 // the chunks that had come from its peer when it last made its claim; or -1
}

// refused is the request of an operation that was never started.
type refused struct{ err error }

func (r refused) Wait() error { return r.err }
func (refused) Test() bool    { return true }

func (s *space) newRequest(buf []byte) *request {
	r := pop(&s.idleRequests)
	if r == nil {
		r = &request{space: s}
		s.requests = append(s.requests, r)
	}
	r.active, r.err = true, nil
	r.sending, r.collective, r.stalled = false, 0, time.Time{}
	r.watch, r.claimedAt, r.lastChunk = journal.Watch{}, -1, 0
	r.pin(buf)
	return r
}

func (r *request) pin(buf []byte) {
	if len(buf) > 0 {
		r.pins.Pin(&buf[0])
	}
}

func (r *request) add(op operation, err error) {
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return
	}
	r.ops = append(r.ops, op)
}

// patientTries is enough to make the cost of a cgo call vanish, and few enough that
// other goroutines soon get through the gate.
const patientTries = 64

func (r *request) Test() bool {
	if r.space.enter() != nil {
		return true // Wait will say why at once
	}
	defer r.space.exit()
	return r.poll(1)
}

func (r *request) Wait() error {
	for {
		if done, err := r.tryToEnd(); done {
			return err
		}
		runtime.Gosched()
	}
}

func (r *request) tryToEnd() (done bool, err error) {
	s := r.space
	if err := s.enter(); err != nil {
		return true, err
	}
	defer s.exit()
	if !r.poll(patientTries) {
		return false, nil
	}
	r.pins.Unpin()
	r.active, r.buf = false, nil
	s.noteEnd(r)
	s.idleRequests = append(s.idleRequests, r)
	return true, r.err
}

// poll is advance for a request of the program's.
func (r *request) poll(tries int) bool {
	if !r.active {
		panic("mpi: a request was used after its Wait")
	}
	if r.advance(tries) {
		return true
	}
	r.space.checkOn(r)
	return false
}

// advance handles events until r has finished, which it reports, or until that
// many tries in a row have found none.
func (r *request) advance(tries int) bool {
	for r.unmatched || len(r.ops) > 0 {
		if !r.space.handleEvent(r, tries) {
			return false
		}
	}
	return true
}

// handleEvent waits for a chunk to arrive or for an operation of r to end, and
// reports whether one did.
func (s *space) handleEvent(r *request, tries int) bool {
	switch e, err := s.comm.poll(r.ops, tries); {
	case err != nil:
		s.abort(err) // MPI's state is undefined now, and it may still use the buffers
	case e.finished:
		r.ops = slices.Delete(r.ops, 0, 1)
	case e.arrived:
		s.arrive(e.src, e.tag, e.chunk)
	default:
		return false
	}
	return true
}
