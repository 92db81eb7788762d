package misuse

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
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
