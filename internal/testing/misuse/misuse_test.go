package misuse

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

// A synctest bubble fails the test at once if the ranks hang.
func TestInProcess(t *testing.T) {
	onDup := func(c *comm.Comm) error {
		dup, err := c.Dup()
		if err != nil {
			return err
		}
		return All(dup)
	}
	for _, ranks := range []int{2, 3, 4} {
		for name, body := range map[string]func(*comm.Comm) error{"the world": All, "a Dup": onDup} {
			synctest.Test(t, func(t *testing.T) {
				if err := local.Run(ranks, body); err != nil {
					t.Errorf("%s of %d ranks: %v", name, ranks, err)
				}
			})
		}
	}
}

func TestSteps(t *testing.T) {
	for _, ranks := range []int{2, 3, 5} {
		for name, body := range map[string]func(*comm.Comm) error{
			"every pair": DifferentSteps, "far ahead": FarAhead, "a sender returns": SenderReturns,
			"an earlier step": DifferentEarlierStep, "a late field": DifferentLateField, "a range": DifferentOnARange,
			"slow": func(c *comm.Comm) error { return SlowPartners(c, time.Hour) },
		} {
			synctest.Test(t, func(t *testing.T) {
				if err := local.Run(ranks, body); err != nil {
					t.Errorf("%s on %d ranks: %v", name, ranks, err)
				}
			})
		}
	}
}

// A space of the user's own has only the five methods, and its errors keep no message.
func TestStepsOnAPlainSpace(t *testing.T) {
	for _, n := range []int{shortLink, longLink} {
		for odd := 1; odd < 8; odd++ {
			synctest.Test(t, func(t *testing.T) {
				err := local.Run(2, func(c *comm.Comm) error {
					c = comm.New(plainSpace{c.Space()})
					calls, err := steps(c, n, false)
					if err != nil {
						return err
					}
					return calls[odd*c.Rank()].call()
				})
				if _, isWrong := errors.AsType[wrongValues](err); isWrong || names(err, "began", "(schedule ") != nil {
					t.Errorf("step %d, with links of %d values: %v", odd, n, err)
				}
			})
		}
	}
}

func TestPollingOnAPlainSpace(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error { return DifferentPolledSteps(comm.New(plainSpace{c.Space()})) })
	if err != nil {
		t.Error(err)
	}
}

// Behind Delay the backend sees a rank's receives at once, but not its sends.
func TestDelayedSendsAreNoMistake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := local.Run(2, func(c *comm.Comm) error {
			return ManyUnderWay(comm.New(commtest.Delay(c.Space(), time.Minute, 1)))
		})
		if err != nil {
			t.Error(err)
		}
	})
}

type plainSpace struct{ comm.Space }

func (s plainSpace) Send(dst, tag int, data []byte) comm.Request {
	return plainRequest{s.Space.Send(dst, tag, data)}
}

func (s plainSpace) Recv(src, tag int, buf []byte) comm.Request {
	return plainRequest{s.Space.Recv(src, tag, buf)}
}

type plainRequest struct{ comm.Request }

func (r plainRequest) Wait() error {
	err := r.Request.Wait()
	if errors.Is(err, comm.ErrLength) {
		return comm.ErrLength
	}
	return err
}

func TestUnlikeLengthsWrapErrLength(t *testing.T) {
	for _, n := range []int{shortLink, longLink} {
		err := local.Run(2, func(c *comm.Comm) error {
			s, err := ring(c, n, false)
			if err != nil {
				return err
			}
			if err := gathering[int64](s, 1, 1+c.Rank())(); !errors.Is(err, comm.ErrLength) {
				t.Errorf("links of %d values: got %v", n, err)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestHandlesAfterRun(t *testing.T) {
	kept := make([]Handles, 2)
	err := local.Run(len(kept), func(c *comm.Comm) (err error) {
		kept[c.Rank()], err = Keep(c)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, handles := range kept {
		if err := handles.CheckStale("has already returned"); err != nil {
			t.Error(err)
		}
	}
}
