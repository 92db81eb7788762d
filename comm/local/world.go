package local

import (
	"sync"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/ranks/mailbox"
)

// A world is what the ranks of one Run share.
type world struct {
	ranks   []space
	running atomic.Int64            // how many have not returned
	failure atomic.Pointer[failure] // the first, which ends the job

	// A rank must not leave while others have yet to learn of the journal's failure that
	// made it return, or their errors would name only its return.
	spreading sync.Mutex

	barrier struct {
		sync.Mutex
		waiting [][]*request // by barrier, oldest first: a rank may have started several
		passed  int          // barriers that have finished
		limit   int          // barriers that can ever finish, if broken is set
		broken  error
	}
}

// A failure is the error of operations that another rank's error cut short.
type failure struct{ cause error }

func (f *failure) Error() string { return "local: the job has failed: " + f.cause.Error() }
func (f *failure) Unwrap() error { return f.cause }

func newWorld(ranks int) *world {
	w := &world{ranks: make([]space, ranks)}
	w.running.Store(int64(ranks))
	for rank := range w.ranks {
		s := &w.ranks[rank]
		s.world, s.rank, s.journals.Spread = w, rank, w.spread
	}
	return w
}

// unreachable returns why an operation with peer, a rank or AnySource, can
// never finish, or nil. Callers hold the lock of the queue that they are about
// to join, so either they see that a rank has left or leave sees them.
func (w *world) unreachable(peer int) error {
	if f := w.failure.Load(); f != nil {
		return f
	}
	if peer >= 0 && w.ranks[peer].gone.Load() {
		return mailbox.Returned("local", peer)
	}
	return nil
}

// leave records that a rank's body has ended with err, and fails the operations
// that now cannot finish.
func (w *world) leave(rank int, err error) {
	w.spreading.Lock()
	defer w.spreading.Unlock()
	if err != nil {
		w.failure.CompareAndSwap(nil, &failure{err})
	}
	w.ranks[rank].gone.Store(true)
	w.running.Add(-1)
	reason := w.unreachable(rank)
	for i := range w.ranks {
		s := &w.ranks[i]
		s.mu.Lock()
		sends, receives := s.inbox.Remove(func(src int) bool { return err != nil || i == rank || src == rank })
		s.giveUpIfAlone()
		s.mu.Unlock()
		finishAll(sends, reason)
		finishAll(receives, reason)
	}

	b := &w.barrier
	b.Lock()
	defer b.Unlock()
	limit := w.ranks[rank].barriers
	if err != nil {
		limit = b.passed
	}
	if b.broken == nil || limit < b.limit {
		b.broken, b.limit = reason, limit
	}
	for b.passed+len(b.waiting) > b.limit {
		last := len(b.waiting) - 1
		finishAll(b.waiting[last], reason)
		b.waiting = b.waiting[:last]
	}
}

// arrive enters s in its next barrier.
func (w *world) arrive(s *space, r *request) {
	b := &w.barrier
	b.Lock()
	defer b.Unlock()
	if b.broken != nil && s.barriers >= b.limit {
		r.finish(b.broken)
		return
	}
	i := s.barriers - b.passed
	s.barriers++
	if i == len(b.waiting) {
		b.waiting = append(b.waiting, nil)
	}
	b.waiting[i] = append(b.waiting[i], r)
	if len(b.waiting[0]) == len(w.ranks) {
		finishAll(b.waiting[0], nil)
		b.waiting = b.waiting[1:]
		b.passed++
	}
}
