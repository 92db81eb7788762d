//go:build cgo && (mpi || mpich)

package mpi

import (
	"errors"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// A rank that has waited long sends its partner a claim. A partner that is in another call
// soon waits too, reads it, and tells all ranks that their journal has failed.

// A remark is a claim, or else a failure of the journal that it names, from its number on.
type remark struct {
	journal.Claim
	// Arrived is how many chunks had come from the partner, if none of those was the message
	// that the claimant waits for; or else -1.
	Arrived      int64
	FailureBytes int
	Failure      [400]byte // has room for two calls
}

// A notice is the failure of a journal, on its way to or from a rank.
type notice struct {
	journalID, from uint64
	peer            int
}

// Watch implements [journal.Watchable].
func (r *request) Watch(w journal.Watch) {
	r.space.journals.Add(w.Journal)
	r.watch = w
}

func (r *request) hasFailed() bool { return r.watch.Journal != nil && r.watch.Err() != nil }

// noteEnd is called for each request that has been waited for.
func (s *space) noteEnd(r *request) {
	if r.watch.Journal != nil {
		s.lastWatch = r.watch
	}
	// The slowest rank never waits long, and yet must not let the others' claims pile up.
	const waitsBetweenReads = 1024
	if s.waits++; s.waits%waitsBetweenReads == 0 {
		s.readRemarks()
	}
}

// claim tells the partner of r which call that belongs to, and again if other messages come.
func (s *space) claim(r *request) {
	if r.watch.Journal == nil || r.claimedAt == s.arrived[r.peer] || r.claimedAt >= 0 && !r.unmatched {
		return
	}
	r.claimedAt = s.arrived[r.peer]
	m := remark{Claim: r.watch.Claim(), Arrived: -1}
	if r.unmatched {
		m.Arrived = r.claimedAt
	}
	s.sendRemark(r.peer, m)
}

func (s *space) sendRemark(peer int, m remark) {
	if !s.closed { // or else the ranks have added up what each must read
		s.sent[peer].Remarks++
		s.sendNote(peer, remarkTag, raw.Bytes([]remark{m}))
	}
}

func (s *space) readRemarks() {
	for {
		peer, found := s.readNote(remarkTag, raw.Bytes(s.remark[:]))
		if !found {
			break
		}
		s.remarksRead++
		if m := &s.remark[0]; m.FailureBytes == 0 {
			s.hear(peer, m.Claim, m.Arrived == s.sent[peer].Chunks)
		} else if j := s.journals.Find(m.JournalID); j != nil {
			j.FailAlone(&journal.Failure{From: m.Number, Cause: errors.New(string(m.Failure[:m.FailureBytes]))})
			s.heard[notice{m.JournalID, m.Number, peer}] = true
			s.tell(peer, j)
		}
	}
	if len(s.leftovers.ops) > 0 && s.leftovers.advance(1) {
		s.leftovers.pins.Unpin()
	}
}

func (s *space) hear(peer int, claim journal.Claim, isStarved bool) {
	j := s.journals.Find(claim.JournalID)
	if j == nil {
		return
	}
	if conflict := j.Hear(claim, isStarved); conflict != nil && j.FailAlone(conflict) {
		s.tellAll(j)
	} else if j.Failure() != nil {
		s.tell(peer, j)
	}
}

// spread is tellAll for a caller outside the gate.
func (s *space) spread(failed *journal.Journal) {
	if s.enter() == nil {
		defer s.exit()
		s.tellAll(failed)
	}
}

func (s *space) tellAll(failed *journal.Journal) {
	for peer := range s.size {
		s.tell(peer, failed)
	}
}

// tell sends a rank the failure of a journal, unless it has been sent.
func (s *space) tell(peer int, failed *journal.Journal) {
	failure := failed.Failure()
	n := notice{failed.ID(), failure.From, peer}
	if peer == s.rank || s.told[n] {
		return
	}
	s.told[n] = true
	var m remark
	m.JournalID, m.Number = n.journalID, n.from
	m.FailureBytes = copy(m.Failure[:], failure.Cause.Error())
	s.sendRemark(peer, m)
}

// giveUp ends a request whose call has failed, as soon as that is safe. MPI cannot take
// back a send, and the caller will reuse its buffer. So the partner must first know not to
// trust what it gets.
func (s *space) giveUp(r *request) {
	j := r.watch.Journal
	switch {
	case r.unmatched:
		s.inbox.Withdraw(func(*arrival) bool { return false }, func(waiting *request) bool { return waiting == r })
		r.unmatched, r.err = false, r.watch.Err()
	case r.sending:
		s.tell(r.peer, j)
		if _, left := s.inquire(r.peer); left || s.heard[notice{j.ID(), j.Failure().From, r.peer}] {
			s.leftovers.pin(r.buf)
			s.leftovers.ops = append(s.leftovers.ops, r.ops...)
			r.ops, r.err = r.ops[:0], r.watch.Err()
		}
	}
}
