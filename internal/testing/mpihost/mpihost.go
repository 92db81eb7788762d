//go:build cgo && (mpi || mpich)

// Package mpihost stands for a C program that uses MPI itself. Tests cannot use cgo.
package mpihost

/*
#cgo mpi pkg-config: ompi
#cgo !mpi pkg-config: mpich
// Go's build cache ignores pkg-config, so the two builds must differ in a flag.
#cgo !mpi CFLAGS: -DWITH_MPICH
#include <mpi.h>

static void start(int level) { MPI_Init_thread(NULL, NULL, level, &level); }

static int reversed_world(void) {
	int rank;
	MPI_Comm comm;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
	return MPI_Comm_c2f(comm);
}

static int world_rank(void) {
	int rank;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	return rank;
}

static void release(int handle) {
	MPI_Comm comm = MPI_Comm_f2c(handle);
	MPI_Comm_free(&comm);
}

static int null_comm(void) { return MPI_Comm_c2f(MPI_COMM_NULL); }
*/
import "C"

import "runtime"

// The levels of support for threads.
const (
	Single     = C.MPI_THREAD_SINGLE
	Funneled   = C.MPI_THREAD_FUNNELED
	Serialized = C.MPI_THREAD_SERIALIZED
	Multiple   = C.MPI_THREAD_MULTIPLE
)

// Init initialises MPI, and locks the caller to its thread.
func Init(level int) {
	runtime.LockOSThread()
	C.start(C.int(level))
}

// Finalize finalizes MPI.
func Finalize() { C.MPI_Finalize() }

// WorldRank returns the caller's rank in MPI_COMM_WORLD.
func WorldRank() int { return int(C.world_rank()) }

// ReversedWorld returns the Fortran handle of a new communicator of all ranks, last first.
func ReversedWorld() int { return int(C.reversed_world()) }

// Free frees a communicator, given its Fortran handle.
func Free(handle int) { C.release(C.int(handle)) }

// Null returns the Fortran handle of MPI_COMM_NULL.
func Null() int { return int(C.null_comm()) }
