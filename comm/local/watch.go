package local

import (
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
)

// Watch implements [journal.Watchable].
func (r *request) Watch(w journal.Watch) {
	r.owner.journals.Add(w.Journal)
	if r.Test() {
		return
	}
	r.watch = w
	r.isWatched.Store(true)
	if w.Err() != nil { // it may have failed just before the request could be seen
		r.holder.releaseFailed()
	} else if !r.holder.isPatrolDue.Load() {
		r.holder.schedulePatrol()
	}
}

// schedulePatrol sets one timer for all the requests of a while. It does not repeat, since a
// partner keeps a claim until it can judge it.
func (s *space) schedulePatrol() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isPatrolDue.Store(true)
	if s.patrol == nil {
		s.patrol = time.AfterFunc(mailbox.Patience, s.takeClaimsToPartners)
	} else {
		s.patrol.Reset(mailbox.Patience)
	}
}

func (s *space) takeClaimsToPartners() {
	for id, failure := range s.findFailures() {
		s.world.spread(id, failure)
	}
}

// findFailures returns the earliest failure of each journal that has a request in the inbox, by ID.
func (s *space) findFailures() map[uint64]*journal.Failure {
	s.mu.Lock() // while it is held, the requests stay without a match
	defer s.mu.Unlock()
	s.isPatrolDue.Store(false)
	failures := map[uint64]*journal.Failure{}
	for _, r := range slices.Concat(s.inbox.Waiting()) {
		if !r.isWatched.Load() {
			continue
		}
		claim := r.watch.Claim()
		partner := s.world.ranks[r.peer].journals.Find(claim.JournalID)
		if partner == nil {
			continue
		}
		for _, f := range []*journal.Failure{partner.Hear(claim, true), partner.Failure(), r.watch.Journal.Failure()} {
			if known := failures[claim.JournalID]; f != nil && (known == nil || f.From < known.From) {
				failures[claim.JournalID] = f
			}
		}
	}
	return failures
}

// spread makes all ranks' journals with some ID fail, and with them their requests.
func (w *world) spread(id uint64, failure *journal.Failure) {
	w.spreading.Lock()
	defer w.spreading.Unlock()
	for rank := range w.ranks {
		if j := w.ranks[rank].journals.Find(id); j != nil {
			j.FailAlone(failure)
		}
	}
	for rank := range w.ranks {
		w.ranks[rank].releaseFailed()
	}
}

// releaseFailed ends the requests in the inbox whose calls have failed.
func (s *space) releaseFailed() {
	hasFailed := func(r *request) bool { return r.isWatched.Load() && r.watch.Err() != nil }
	s.mu.Lock()
	released := slices.Concat(s.inbox.Withdraw(hasFailed, hasFailed))
	s.mu.Unlock()
	for _, r := range released {
		r.finish(r.watch.Err())
	}
}
