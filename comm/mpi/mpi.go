// Package mpi runs ranks as the processes of an MPI job.
//
// Build with cgo and the tag mpi for Open MPI, or mpich for MPICH, and start the
// program with that MPI's mpirun. Without either tag the package still
// compiles, and [Run] returns an error.
//
// # Programs that initialise MPI themselves
//
// Such a program may call [Run] many times, or use [Attach]. It must ask for one
// of these levels of support for threads:
//
//   - MPI_THREAD_MULTIPLE: any goroutine may communicate.
//   - MPI_THREAD_SERIALIZED: likewise, but never while the program is in an MPI
//     call of its own.
//   - MPI_THREAD_FUNNELED: only the goroutine that initialised MPI may, and it
//     must have called [runtime.LockOSThread] first. Others get an error.
//
// It should also call [Prepare] before it initialises MPI.
package mpi

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

// Run calls body with the communicator of all the job's processes. Once body has
// returned, messages fail on that communicator and on all that was built on it.
//
// Run initialises MPI first and finalizes it afterwards, so it works once in a
// process, unless the program has initialised MPI itself.
//
// If body returns an error, panics, or leaves a request unfinished, other ranks
// may be waiting for this one. Run then does not return: it prints the cause on
// standard error and aborts the job with exit status 1. To end more gently,
// share the error with [comm.Comm.Agree], keep it, and return nil from body.
// The errors that Run does return are those of starting and stopping MPI.
//
// A receive from a rank whose body has returned fails within seconds. A send or
// a collective that waits for such a rank cannot be withdrawn, and aborts the job.
func Run(body func(c *comm.Comm) error) error { return run(body) }

// RunAnywhere is [Run] if a launcher started this process, and otherwise
// [local.Run] on the given number of ranks.
func RunAnywhere(ranks int, body func(c *comm.Comm) error) error {
	if Launched() {
		return Run(body)
	}
	return local.Run(ranks, body)
}

// Attach returns a communicator with the ranks of one of the program's own, given
// the Fortran handle that MPI_Comm_c2f returns for it. Their messages never meet,
// and the program may free its own at any time.
//
// The communicator, and all that is built on it, lasts until detach is called,
// which must be before MPI_Finalize. Attach and detach are collective. To other
// ranks, a rank in detach is like one whose body has returned in [Run].
func Attach(fortranHandle int) (c *comm.Comm, detach func() error, err error) {
	return attach(fortranHandle)
}

// Implementation returns the name and version of the MPI that is built in, such
// as "Open MPI 4.1.4", or "" if there is none.
func Implementation() string { return implementation() }
