//go:build cgo && (mpi || mpich)

package mpi

import (
	"errors"
	"fmt"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
)

// MPI does not tell a rank that the one it waits for has left. So a rank that has
// waited long sends that one an inquiry, which is answered with a farewell if and
// when it leaves. A job without long waits sends neither.

// patience is how long a request waits before its rank sends notes. Tests lower it.
var patience = mailbox.Patience

// The tags on a space's communicator for notes.
const (
	inquiryTag = iota
	farewellTag
	remarkTag
)

// A farewell tells what a rank did before it left.
type farewell struct {
	Chunks      int64         // that it sent to the rank that asked
	Collectives int64         // of MPI's own that it started
	LastCall    journal.Claim // in which it may only have sent, and so not have waited
}

// A departure is a farewell that has been read.
type departure struct {
	farewell
	heard time.Time
}

// checkOn fails r if the rank that it needs has left, or is in another call. It is
// called whenever r has made no progress.
func (s *space) checkOn(r *request) {
	if r.stalled.IsZero() {
		r.stalled = time.Now()
	}
	overdue := time.Since(r.stalled) > patience
	// Once one rank has left, a second's wait for each of the others would add up.
	if !overdue && len(s.departures) == 0 && !r.hasFailed() {
		return
	}
	s.readFarewells()
	s.readRemarks()
	if overdue {
		s.claim(r)
	}
	switch {
	case r.hasFailed():
		s.giveUp(r)
	case r.collective > 0:
		s.checkCollective(r.collective)
	case r.sending:
		// A send that was received may still be finishing when the farewell comes.
		if d, left := s.inquire(r.peer); left && overdue && time.Since(d.heard) > mailbox.Patience {
			s.abort(fmt.Errorf("%w, without receiving a message from this one", mailbox.Returned("mpi", r.peer)))
		}
	case !r.unmatched:
		// Its message has arrived, so it needs no other rank.
	case r.peer != comm.AnySource:
		if s.isSilent(r.peer) {
			s.failReceives(r.peer, mailbox.Returned("mpi", r.peer))
		}
	case overdue && s.allAreSilent():
		s.failReceives(comm.AnySource, errors.New("mpi: every other rank has already returned"))
	}
}

// checkCollective aborts if the next rank that has not passed the collective has
// left. If every waiting rank does this, one of them finds any such rank.
func (s *space) checkCollective(number int64) {
	for step := 1; step < s.size; step++ {
		peer := (s.rank + step) % s.size
		d, left := s.inquire(peer)
		if !left {
			return
		}
		if d.Collectives < number {
			s.abort(fmt.Errorf("%w, without joining a collective", mailbox.Returned("mpi", peer)))
		}
	}
}

// isSilent reports whether peer has left, and all that it sent has arrived.
func (s *space) isSilent(peer int) bool {
	d, left := s.inquire(peer)
	return left && s.arrived[peer] == d.Chunks
}

func (s *space) allAreSilent() bool {
	for step := 1; step < s.size; step++ {
		if !s.isSilent((s.rank + step) % s.size) {
			return false
		}
	}
	return true
}

// inquire reports whether peer is known to have left, and asks it if that is new.
func (s *space) inquire(peer int) (d departure, left bool) {
	if peer != s.rank && s.sent[peer].Inquiries == 0 {
		s.sent[peer].Inquiries++
		s.unanswered++
		s.sendNote(peer, inquiryTag, nil)
	}
	d, left = s.departures[peer]
	return d, left
}

func (s *space) readFarewells() {
	for s.unanswered > 0 {
		var f [1]farewell
		peer, found := s.readNote(farewellTag, raw.Bytes(f[:]))
		if !found {
			return
		}
		s.departures[peer] = departure{f[0], time.Now()}
		s.unanswered--
		s.hear(peer, f[0].LastCall, false)
	}
}

// answerInquiries sends a farewell to the ranks that have asked, and counts them.
func (s *space) answerInquiries() (answered int64) {
	for ; ; answered++ {
		peer, found := s.readNote(inquiryTag, nil)
		if !found {
			return answered
		}
		f := farewell{Chunks: s.sent[peer].Chunks, Collectives: s.collectives}
		if s.lastWatch.Journal != nil {
			f.LastCall = s.lastWatch.Claim()
		}
		s.sendNote(peer, farewellTag, raw.Bytes([]farewell{f}))
	}
}

func (s *space) sendNote(peer, tag int, note []byte) {
	s.leftovers.pin(note)
	s.leftovers.add(s.notes.send(peer, tag, note))
}

func (s *space) readNote(tag int, note []byte) (peer int, found bool) {
	peer, found, err := s.notes.take(tag, note)
	if err != nil {
		s.abort(err)
	}
	return peer, found
}

func (s *space) failReceives(src int, err error) {
	for _, r := range s.inbox.Cancel(src) {
		r.buf, r.unmatched, r.err = nil, false, err
	}
}
