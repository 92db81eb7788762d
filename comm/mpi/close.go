//go:build cgo && (mpi || mpich)

package mpi

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
)

// traffic counts what goes to one rank.
type traffic struct{ Chunks, Inquiries, Remarks int64 }

// A closing is the state of a rank that waits for the others to close too. MPI
// may hand a freed communicator's unread messages to a later one, so the ranks
// add up what they sent to each, and each reads that much.
type closing struct {
	*space
	sum      *request
	due      [1]traffic
	answered int64
}

// close ends the use of s, waits until all ranks have, and frees its communicators.
func (s *space) close() error {
	c := &closing{space: s}
	if err := c.begin(); err != nil {
		return err
	}
	// The gate opens between the tries, for the goroutines of other spaces.
	for {
		if done, err := c.try(); done || err != nil {
			return err
		}
		runtime.Gosched()
	}
}

func (c *closing) begin() error {
	if err := c.enterOpen(); err != nil {
		return err
	}
	defer c.exit()
	if n := len(c.requests) - len(c.idleRequests); n > 0 {
		return fmt.Errorf("mpi: %d requests were never waited for", n)
	}
	c.closed = true
	sent, due := raw.Bytes(c.sent), raw.Bytes(c.due[:])
	c.sum = c.newRequest(sent)
	c.sum.pin(due)
	c.sum.add(c.notes.sumAndScatter(sent, due))
	return c.sum.err
}

func (c *closing) try() (done bool, err error) {
	if err := c.enter(); err != nil {
		return false, err
	}
	defer c.exit()
	c.answered += c.answerInquiries()
	c.readFarewells()
	c.readRemarks()
	if !c.sum.advance(patientTries) {
		return false, nil
	}
	awaitsNotes := c.answered < c.due[0].Inquiries || c.unanswered > 0 || c.remarksRead < c.due[0].Remarks
	if awaitsNotes || ranks.Sum(c.arrived) < c.due[0].Chunks {
		c.handleEvent(c.sum, patientTries)
		return false, nil
	}
	unread, _ := c.inbox.Remove(func(int) bool { return true })
	for _, a := range unread {
		c.leftovers.buf = make([]byte, a.bytes)
		c.leftovers.pin(c.leftovers.buf)
		c.receive(a, &c.leftovers)
	}
	if !c.leftovers.advance(patientTries) {
		return false, nil
	}
	c.sum.pins.Unpin()
	c.leftovers.pins.Unpin()
	unclosed.Delete(c.space)
	return true, cmp.Or(c.leftovers.err, c.comm.free(), c.notes.free())
}
