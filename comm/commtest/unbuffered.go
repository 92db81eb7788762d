package commtest

import (
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// Unbuffered returns a space like s in which no send finishes before its
// receive has started, however much s would buffer. A program that relies on
// buffering hangs on it.
//
// All ranks must use it or none. It keeps the tags from 3<<15 up to 4<<15 for
// itself, which package comm leaves free.
func Unbuffered(s comm.Space) comm.Space { return &unbuffered{Space: s} }

// A sender makes an offer under the message's tag, waits for the receiver's
// consent, and only then sends the data.
type unbuffered struct {
	comm.Space

	mu     sync.Mutex
	issued ticket   // how many tickets exist
	free   []ticket // those not in use
}

type offer struct {
	Source int
	Ticket ticket
}

// A ticket gives a send under way two tags of its own.
type ticket int

const firstTicketTag, maxTickets = 3 << 15, 1 << 14

func (t ticket) consentTag() int { return firstTicketTag + 2*int(t) }
func (t ticket) dataTag() int    { return t.consentTag() + 1 }

func (u *unbuffered) Send(dst, tag int, data []byte) comm.Request {
	t, err := u.takeTicket()
	if err != nil {
		return failed{err}
	}
	offering := u.Space.Send(dst, tag, raw.Bytes([]offer{{u.Rank(), t}}))
	return inBackground(func() error {
		defer u.returnTicket(t)
		if err := offering.Wait(); err != nil {
			return err
		}
		if err := u.Space.Recv(dst, t.consentTag(), nil).Wait(); err != nil {
			return err
		}
		return u.Space.Send(dst, t.dataTag(), data).Wait()
	})
}

func (u *unbuffered) Recv(src, tag int, buf []byte) comm.Request {
	offers := make([]offer, 1)
	listening := u.Space.Recv(src, tag, raw.Bytes(offers))
	return inBackground(func() error {
		if err := listening.Wait(); err != nil {
			return err
		}
		src, t := offers[0].Source, offers[0].Ticket
		return comm.WaitAll(u.Space.Recv(src, t.dataTag(), buf), u.Space.Send(src, t.consentTag(), nil))
	})
}

func (u *unbuffered) takeTicket() (ticket, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if last := len(u.free) - 1; last >= 0 {
		t := u.free[last]
		u.free = u.free[:last]
		return t, nil
	}
	if u.issued == maxTickets {
		return 0, fmt.Errorf("commtest: more than %d unbuffered sends are under way", maxTickets)
	}
	u.issued++
	return u.issued - 1, nil
}

func (u *unbuffered) returnTicket(t ticket) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.free = append(u.free, t)
}
