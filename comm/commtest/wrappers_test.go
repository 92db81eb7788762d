package commtest_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

func TestWrappersConform(t *testing.T) {
	delay := func(s comm.Space) comm.Space { return commtest.Delay(s, 2*time.Microsecond, 1) }
	for name, wrap := range map[string]func(comm.Space) comm.Space{
		"Counter":    func(s comm.Space) comm.Space { return &commtest.Counter{Space: s} },
		"FailAt":     func(s comm.Space) comm.Space { return commtest.FailAt(s, 1<<30) },
		"Delay":      delay,
		"Unbuffered": commtest.Unbuffered,
		"both":       func(s comm.Space) comm.Space { return commtest.Unbuffered(delay(s)) },
	} {
		for _, ranks := range []int{1, 2, 5} {
			if err := local.Run(ranks, func(c *comm.Comm) error { return commtest.TestSpace(wrap(c.Space())) }); err != nil {
				t.Errorf("%s on %d ranks: %v", name, ranks, err)
			}
		}
	}
}

// A recorder notes the one-byte messages that are sent on it.
type recorder struct {
	comm.Space
	sent chan byte
}

func (r recorder) Send(dst, tag int, data []byte) comm.Request {
	r.sent <- data[0]
	return r.Space.Send(dst, tag, data)
}

func TestDelayReordersOnlyAcrossTags(t *testing.T) {
	const messages = 32
	for _, tags := range []int{1, messages} {
		synctest.Test(t, func(t *testing.T) {
			sent := make(chan byte, messages)
			err := local.Run(1, func(c *comm.Comm) error {
				s := commtest.Delay(recorder{c.Space(), sent}, time.Second, 1)
				var requests []comm.Request
				for i := range messages {
					requests = append(requests, s.Send(0, i%tags, []byte{byte(i)}), s.Recv(0, i%tags, make([]byte, 1)))
				}
				return comm.WaitAll(requests...)
			})
			close(sent)
			var order []byte
			for message := range sent {
				order = append(order, message)
			}
			if err != nil || len(order) != messages || slices.IsSorted(order) != (tags == 1) {
				t.Errorf("with %d tags the order is %v; error %v", tags, order, err)
			}
		})
	}
}

// An eager space says that its sends have finished as soon as they start.
type eager struct{ comm.Space }

func (s eager) Send(dst, tag int, data []byte) comm.Request {
	go s.Space.Send(dst, tag, slices.Clone(data)).Wait() //nolint:errcheck // the receiver reports it
	return buffered{}
}

type buffered struct{}

func (buffered) Wait() error { return nil }
func (buffered) Test() bool  { return true }

func TestUnbufferedWaitsForTheReceiver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := local.Run(1, func(c *comm.Comm) error {
			s := commtest.Unbuffered(eager{c.Space()})
			send := s.Send(0, 0, []byte{1})
			synctest.Wait()
			var early error
			if send.Test() {
				early = errors.New("the send finished before its receive started")
			}
			return cmp.Or(comm.WaitAll(s.Recv(0, 0, make([]byte, 1)), send), early)
		})
		if err != nil {
			t.Error(err)
		}
	})
}
