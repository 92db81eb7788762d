//go:build cgo && (mpi || mpich)

package mpi

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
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

// runOn runs body on a communicator that it creates and frees.
func runOn(create func() (communicator, error), body func(*comm.Comm) error) error {
	if err := checkUsable(); err != nil {
		return err
	}
	c, err := create()
	if err == nil {
		err = c.returnErrors()
	}
	if err != nil {
		abort(err) // the other ranks may have succeeded
	}
	s := newSpace(c)
	rankrun.Run(s, func(all *comm.Comm) error {
		if err := body(all); err != nil {
			return err
		}
		if n := s.unfinished(); n > 0 {
			return fmt.Errorf("mpi: %d requests were never waited for", n)
		}
		// Ranks that finish early yield here, rather than spin in MPI_Finalize.
		return s.Barrier().Wait()
	}, func(err error) {
		if err != nil {
			abort(err)
		}
	})
	return c.free()
}

func checkUsable() error {
	switch {
	case !initialized():
		return errors.New("mpi: MPI has not been initialised")
	case finalized():
		return errors.New("mpi: MPI has been finalized, and cannot start twice in one process")
	case !anyThreadMayCall():
		return errors.New("mpi: MPI was initialised without MPI_THREAD_MULTIPLE, which goroutines need")
	}
	// Under another MPI's launcher, every process would be a job of its own.
	if launched, size := launcherSize(), world().size(); launched != "" && launched != strconv.Itoa(size) {
		return fmt.Errorf("mpi: the launcher started %s ranks, but %s sees %d; use the mpirun of that MPI",
			launched, implementation(), size)
	}
	return nil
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
