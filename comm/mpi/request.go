//go:build cgo && (mpi || mpich)

package mpi

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/lanesort/lanesort/comm"
)

// A request is guarded by its space's lock.
type request struct {
	space     *space
	active    bool           // started and not yet waited for
	unmatched bool           // a receive whose message has not arrived
	buf       []byte         // of such a receive
	ops       []operation    // still under way
	pins      runtime.Pinner // MPI uses the buffers after the calls return
	err       error
}

func (s *space) newRequest(buf []byte) *request {
	r := pop(&s.idleRequests)
	if r == nil {
		r = &request{space: s}
		s.requests = append(s.requests, r)
	}
	r.active, r.err = true, nil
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

func (r *request) Test() bool { return r.advance(1) }

func (r *request) Wait() error {
	// Enough to make the cost of a cgo call vanish, and few enough that other
	// goroutines soon get the lock.
	const tries = 64
	for !r.advance(tries) {
		runtime.Gosched()
	}
	s := r.space
	s.mu.Lock()
	defer s.mu.Unlock()
	r.pins.Unpin()
	r.active = false
	s.idleRequests = append(s.idleRequests, r)
	return r.err
}

// advance handles events until r has finished, which it reports, or until that
// many tries in a row have found none.
func (r *request) advance(tries int) bool {
	s := r.space
	s.mu.Lock()
	defer s.mu.Unlock()
	if !r.active {
		panic("mpi: a request was used after its Wait")
	}
	for r.unmatched || len(r.ops) > 0 {
		switch e, err := s.comm.poll(r.ops, tries); {
		case err != nil:
			// MPI's state is undefined now, and it may still use the buffers.
			abort(&comm.RankError{Rank: s.rank, Err: err})
		case e.finished:
			r.ops = slices.Delete(r.ops, 0, 1)
		case e.arrived:
			s.arrive(e.src, e.tag, e.chunk)
		default:
			return false
		}
	}
	return true
}
