//go:build cgo && (mpi || mpich)

package mpi

import (
	"errors"
	"runtime"
	"sync"
)

// A gate lets one goroutine at a time at a space, and at MPI if that needs it.
type gate struct {
	mu       *sync.Mutex
	funneled bool // only the thread that initialised MPI may call it
	attached bool // the program may finalize MPI at any time
}

// oneAtATime is the lock of all gates, below MPI_THREAD_MULTIPLE.
var oneAtATime sync.Mutex

var (
	errFinalized   = errors.New("mpi: MPI has been finalized, and cannot start twice in one process")
	errWrongThread = errors.New("mpi: under MPI_THREAD_FUNNELED only the thread that initialised MPI may communicate; " +
		"call runtime.LockOSThread before initialising and stay on that goroutine, or ask for MPI_THREAD_MULTIPLE")
)

func newGate() (gate, error) {
	switch {
	case !initialized():
		return gate{}, errors.New("mpi: MPI has not been initialised")
	case finalized():
		return gate{}, errFinalized
	}
	switch threadSupport() {
	case threadMultiple:
		return gate{mu: new(sync.Mutex)}, nil
	case threadSerialized:
		return gate{mu: &oneAtATime}, nil
	case threadFunneled:
		return gate{mu: &oneAtATime, funneled: true}, nil
	default:
		return gate{}, errors.New("mpi: MPI was initialised for a process of one thread, which Go's never is; " +
			"use empi.InitThreadSafe in place of empi.Init, or MPI_Init_thread with MPI_THREAD_FUNNELED or more")
	}
}

// enter returns nil if the caller may use MPI until it calls exit.
func (g *gate) enter() error {
	if g.attached && finalized() {
		return errFinalized
	}
	if g.funneled {
		runtime.LockOSThread()
		if !onMainThread() {
			runtime.UnlockOSThread()
			return errWrongThread
		}
	}
	g.mu.Lock()
	return nil
}

func (g *gate) exit() {
	g.mu.Unlock()
	if g.funneled {
		runtime.UnlockOSThread()
	}
}
