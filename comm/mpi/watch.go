//go:build cgo && (mpi || mpich)

package mpi

import (
	"errors"
	"slices"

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
	Arrived int64
	// Sent is the number of the last chunk of a send that waits, among all to the partner; or else 0.
	Sent         int64
	FailureBytes int
	Failure      [400]byte // has room for two calls
}

// A waitingSend is the claim of a send, which may overtake its message.
type waitingSend struct {
	claim     journal.Claim
	peer      int
	lastChunk int64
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
	m := remark{Claim: r.watch.Claim(), Arrived: -1, Sent: r.lastChunk}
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
			s.readClaim(peer, m)
		} else {
			s.readFailure(peer, m)
		}
	}
	s.waitingSends = slices.DeleteFunc(s.waitingSends, s.settle)
	if len(s.leftovers.ops) > 0 && s.leftovers.advance(1) {
		s.leftovers.pins.Unpin()
	}
}

func (s *space) readClaim(peer int, m *remark) {
	s.hear(peer, m.Claim, m.Arrived == s.sent[peer].Chunks)
	if m.Sent > 0 {
		s.waitingSends = append(s.waitingSends, waitingSend{m.Claim, peer, m.Sent})
	}
}

// readFailure answers even if the journal has been freed, since the peer may need that to give up a send.
func (s *space) readFailure(peer int, m *remark) {
	failure := &journal.Failure{From: m.Number, Cause: errors.New(string(m.Failure[:m.FailureBytes]))}
	if j := s.journals.Find(m.JournalID); j != nil {
		j.FailAlone(failure)
		failure = j.Failure()
	}
	s.heard[notice{m.JournalID, m.Number, peer}] = true
	s.tell(peer, m.JournalID, failure)
}

// settle reports whether the message of a send has arrived. If no receive has matched it,
// the sender is starved.
func (s *space) settle(send waitingSend) bool {
	if s.arrived[send.peer] < send.lastChunk {
		return false
	}
	unmatched, _ := s.inbox.Waiting()
	if slices.ContainsFunc(unmatched, func(a *arrival) bool { return a.src == send.peer && a.lastChunk == send.lastChunk }) {
		s.hear(send.peer, send.claim, true)
	}
	return true
}

func (s *space) hear(peer int, claim journal.Claim, isStarved bool) {
	j := s.journals.Find(claim.JournalID)
	if j == nil {
		return
	}
	if conflict := j.Hear(claim, isStarved); conflict != nil && j.FailAlone(conflict) {
		s.tellAll(claim.JournalID, conflict)
	} else if failure := j.Failure(); failure != nil {
		s.tell(peer, claim.JournalID, failure)
	}
}

// spread is tellAll for a caller outside the gate.
func (s *space) spread(journalID uint64, failure *journal.Failure) {
	if s.enter() == nil {
		defer s.exit()
		s.tellAll(journalID, failure)
	}
}

func (s *space) tellAll(journalID uint64, failure *journal.Failure) {
	for peer := range s.size {
		s.tell(peer, journalID, failure)
	}
}

// tell sends a rank the failure of a journal, unless it has been sent.
func (s *space) tell(peer int, journalID uint64, failure *journal.Failure) {
	n := notice{journalID, failure.From, peer}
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
	switch {
	case r.unmatched:
		s.inbox.Withdraw(func(*arrival) bool { return false }, func(waiting *request) bool { return waiting == r })
		r.unmatched, r.err = false, r.watch.Err()
	case r.sending:
		id, failure := r.watch.Journal.ID(), r.watch.Journal.Failure()
		s.tell(r.peer, id, failure)
		if _, left := s.inquire(r.peer); left || s.heard[notice{id, failure.From, r.peer}] {
			s.leftovers.pin(r.buf)
			s.leftovers.ops = append(s.leftovers.ops, r.ops...)
			r.ops, r.err = r.ops[:0], r.watch.Err()
		}
	}
}
