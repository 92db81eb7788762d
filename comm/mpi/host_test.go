//go:build cgo && (mpi || mpich)

package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/testing/misuse"
	"github.com/lanesort/lanesort/internal/testing/mpihost"
)

// In these jobs the program initialises MPI itself.
func init() {
	jobs["multiple"] = hosted(mpihost.Multiple, runsTwice, attaches, refusesBadHandles, elsewhere(attaches))
	jobs["serialized"] = hosted(mpihost.Serialized, runsTwice, elsewhere(attaches), func() error { return Run(conforms) })
	jobs["funneled"] = hosted(mpihost.Funneled, runsTwice, attaches, refusesOtherThreads)
	jobs["single"] = hosted(mpihost.Single, func() error { return failsWith(Run(conforms), "InitThreadSafe") })
	jobs["never detached"] = func() error {
		_, _, err := Attach(0)
		if err := failsWith(err, "has not been initialised"); err != nil {
			return err
		}
		mpihost.Init(mpihost.Multiple)
		c, detach, err := Attach(mpihost.ReversedWorld())
		if err != nil {
			return err
		}
		kept, err := misuse.Keep(c)
		mpihost.Finalize()
		return cmp.Or(err, kept.CheckStale("has been finalized"), failsWith(detach(), "has been finalized"))
	}
}

func hosted(level int, checks ...func() error) func() error {
	return func() error {
		mpihost.Init(level)
		for _, check := range checks {
			if err := check(); err != nil {
				return err
			}
		}
		if finalized() {
			return errors.New("MPI was finalized behind the program's back")
		}
		mpihost.Finalize()
		return nil
	}
}

func failsWith(err error, text string) error {
	if err == nil || !strings.Contains(err.Error(), text) {
		return fmt.Errorf("got %q, want an error with %q", fmt.Sprint(err), text)
	}
	return nil
}

// elsewhere moves a check off the thread that initialised MPI, which is locked.
func elsewhere(check func() error) func() error {
	return func() error {
		result := make(chan error)
		go func() { result <- check() }()
		return <-result
	}
}

// runsTwice uses the handles of one Run after it, and inside the next.
func runsTwice() error {
	const stale = "has already returned"
	var kept misuse.Handles
	err := Run(func(c *comm.Comm) (err error) {
		kept, err = misuse.Keep(c)
		return err
	})
	return cmp.Or(err, kept.CheckStale(stale), Run(func(c *comm.Comm) error {
		return cmp.Or(kept.CheckStale(stale), misuse.PendingMessages(c))
	}))
}

func attaches() error {
	handle := mpihost.ReversedWorld()
	c, detach, err := Attach(handle)
	if err != nil {
		return err
	}
	mpihost.Free(handle)
	if want := c.Size() - 1 - mpihost.WorldRank(); c.Rank() != want {
		return fmt.Errorf("the attached rank is %d, want %d", c.Rank(), want)
	}
	kept, err := misuse.Keep(c)
	if err != nil {
		return err
	}
	// The schedule outlives a whole Run on other ranks' numbers.
	return cmp.Or(Run(misuse.PendingMessages), kept.Step(), exchanges(c), detach(), kept.CheckStale("has already returned"))
}

func refusesBadHandles() error {
	for _, handle := range []int{mpihost.Null(), -7, 123456} {
		_, _, err := Attach(handle)
		if err := failsWith(err, "MPI_Comm_c2f"); err != nil {
			return err
		}
	}
	return nil
}

func refusesOtherThreads() error {
	const advice = "LockOSThread"
	return cmp.Or(failsWith(elsewhere(attachWorld)(), advice), Run(func(c *comm.Comm) error {
		return cmp.Or(failsWith(elsewhere(c.Barrier)(), advice), c.Barrier())
	}))
}

func attachWorld() error {
	_, _, err := Attach(0) // refused before the handle is looked at
	return err
}
