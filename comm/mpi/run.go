//go:build cgo && (mpi || mpich)

package mpi

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/rankrun"
)

func run(body func(*comm.Comm) error) error {
	if initialized() {
		return runOn(dupWorld, body)
	}
	// MPI must be finalized by the thread that initialised it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := Prepare(); err != nil {
		return err
	}
	if err := startUp(); err != nil {
		return err
	}
	if err := world().returnErrors(); err != nil {
		return err
	}
	if err := runOn(dupWorld, body); err != nil {
		return err
	}
	return shutDown()
}

func dupWorld() (communicator, error) { return world().dup() }

// runOn runs body on a communicator that it creates and frees.
func runOn(create func() (communicator, error), body func(*comm.Comm) error) error {
	s, err := open(func() error { return checkLaunched(world().size()) }, create)
	if err != nil {
		return err
	}
	rankrun.Run(s, func(all *comm.Comm) error {
		if err := body(all); err != nil {
			return err
		}
		return s.close()
	}, func(err error) {
		if err != nil {
			abort(err)
		}
	})
	return nil
}

func attach(fortranHandle int) (*comm.Comm, func() error, error) {
	var theirs communicator
	s, err := open(func() (err error) {
		theirs, err = fromFortran(fortranHandle)
		return err
	}, func() (communicator, error) { return theirs.dup() })
	if err != nil {
		return nil, nil, err
	}
	s.attached = true
	return comm.New(s), s.close, nil
}

// open returns a space on a communicator that it creates, if MPI can be used and
// the check passes.
func open(check func() error, create func() (communicator, error)) (*space, error) {
	g, err := newGate()
	if err != nil {
		return nil, err
	}
	if err := g.enter(); err != nil {
		return nil, err
	}
	defer g.exit()
	if err := check(); err != nil {
		return nil, err
	}
	s, err := newSpace(g, create)
	if err != nil {
		abort(err) // the other ranks may have succeeded
	}
	return s, nil
}

// abort ends the whole job. Finalizing instead would hang while another rank
// waits for this one.
func abort(cause error) {
	fmt.Fprintln(os.Stderr, cause)
	// MPICH's launcher drops output that it has not yet read when it sees the abort.
	time.Sleep(200 * time.Millisecond)
	abortJob()
	os.Exit(1)
}
