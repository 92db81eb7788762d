// Package mpi runs ranks as the processes of an MPI job.
//
// Build with cgo and the tag mpi for Open MPI, or mpich for MPICH, and start the
// program with that MPI's mpirun. Without either tag the package still
// compiles, and [Run] returns an error.
package mpi

import (
	"os"

	"github.com/lanesort/lanesort/comm"
)

// Run calls body with the communicator of all the job's processes.
//
// It initialises MPI first and finalizes it afterwards, so it works once in a
// process. A program that has initialised MPI itself, with support for threads,
// may call Run many times and keeps the job of finalizing.
//
// If body returns an error, panics, or leaves a request unfinished, other ranks
// may be waiting for this one. Run then does not return: it prints the cause on
// standard error and aborts the job with exit status 1. To end more gently,
// share the error with [comm.Comm.Agree], keep it, and return nil from body.
// The errors that Run does return are those of starting and stopping MPI.
func Run(body func(c *comm.Comm) error) error { return run(body) }

// Implementation returns the name and version of the MPI that is built in, such
// as "Open MPI 4.1.4", or "" if there is none.
func Implementation() string { return implementation() }

// Launched reports whether an MPI launcher, such as mpirun, started this
// process. It works whether or not MPI is built in.
func Launched() bool { return launcherSize() != "" || os.Getenv("PMIX_RANK") != "" }

// launcherSize returns the number of ranks according to the launcher of Open
// MPI or MPICH, or "".
func launcherSize() string {
	if size := os.Getenv("OMPI_COMM_WORLD_SIZE"); size != "" {
		return size
	}
	return os.Getenv("PMI_SIZE")
}
