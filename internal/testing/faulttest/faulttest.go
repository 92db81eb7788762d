// Package faulttest runs a program on in-process ranks under the faults that a
// network can have.
package faulttest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

// Check runs body many times on the given number of ranks. It must succeed when
// messages are reordered or unbuffered. When any one operation of any one rank
// fails, or a rank panics, all ranks must end with an error. Nothing may hang
// or leave a goroutine behind.
//
// body must check its own result, start from the same input every time, and
// communicate from one goroutine.
func Check(t *testing.T, ranks int, body func(*comm.Comm) error) {
	t.Helper()
	j := job{t, ranks, body}
	watchers := make([]watcher, ranks)
	j.succeeds("no faults", func(s comm.Space) comm.Space {
		watchers[s.Rank()].Space = s
		return &watchers[s.Rank()]
	})
	j.succeeds("unbuffered", commtest.Unbuffered)
	for seed := range uint64(8) {
		j.succeeds(fmt.Sprint("reordered with seed ", seed), func(s comm.Space) comm.Space {
			return commtest.Delay(s, time.Second, seed)
		})
	}
	for victim, seen := range watchers {
		if seen.operations == 0 {
			t.Fatalf("rank %d never communicates", victim)
		}
		for k := range seen.operations {
			j.fails(victim, fmt.Sprint("failure of operation ", k),
				func(s comm.Space) comm.Space { return commtest.FailAt(s, k) },
				func(err error) bool { return errors.Is(err, commtest.ErrInjected) })
		}
		for k := range seen.rounds {
			j.fails(victim, fmt.Sprint("panic before round ", k),
				func(s comm.Space) comm.Space { return &watcher{Space: s, fatalRound: k + 1} },
				func(err error) bool { return strings.Contains(err.Error(), panicText) })
		}
	}
}

type job struct {
	t     *testing.T
	ranks int
	body  func(*comm.Comm) error
}

// run returns the job's error, and how many ranks ended without one. Its
// synctest bubble catches hangs and leaks, and makes delays take no time.
func (j job) run(wrap func(comm.Space) comm.Space) (unharmed int, err error) {
	synctest.Test(j.t, func(*testing.T) {
		finished := make(chan struct{}, j.ranks)
		err = local.Run(j.ranks, func(c *comm.Comm) error {
			if err := j.body(comm.New(wrap(c.Space()))); err != nil {
				return err
			}
			// A rank may have its whole result before another fails. As under
			// mpi.Run, it then learns of the failure in a last barrier.
			if err := c.Space().Barrier().Wait(); err != nil {
				return err
			}
			finished <- struct{}{}
			return nil
		})
		unharmed = len(finished)
	})
	return unharmed, err
}

func (j job) succeeds(fault string, wrap func(comm.Space) comm.Space) {
	j.t.Helper()
	if _, err := j.run(wrap); err != nil {
		j.t.Fatalf("%s: %v", fault, err)
	}
}

func (j job) fails(victim int, fault string, wrap func(comm.Space) comm.Space, namesCause func(error) bool) {
	j.t.Helper()
	unharmed, err := j.run(func(s comm.Space) comm.Space {
		if s.Rank() == victim {
			return wrap(s)
		}
		return s
	})
	if err == nil || !namesCause(err) || unharmed > 0 {
		j.t.Fatalf("%s on rank %d: the job's error is %v, and %d ranks have none", fault, victim, err, unharmed)
	}
}
