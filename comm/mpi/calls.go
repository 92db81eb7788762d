//go:build cgo && (mpi || mpich)

package mpi

/*
#cgo mpi pkg-config: ompi
#cgo !mpi pkg-config: mpich
#cgo linux LDFLAGS: -ldl
#include "calls.h"
*/
import "C"

import (
	"fmt"
	"unsafe"
)

// Handles of MPI's objects.
type (
	communicator C.handle
	operation    C.handle // an MPI request
	message      C.handle // one that has been probed and not yet received
)

// The levels of support for threads.
const (
	threadFunneled   = C.MPI_THREAD_FUNNELED
	threadSerialized = C.MPI_THREAD_SERIALIZED
	threadMultiple   = C.MPI_THREAD_MULTIPLE
)

func implementation() string { return C.GoString(C.implementation()) }

func ucxLoaded() bool     { return C.ucx_loaded() != 0 }
func world() communicator { return communicator(C.world()) }
func initialized() bool   { return C.initialized() != 0 }
func finalized() bool     { return C.finalized() != 0 }
func onMainThread() bool  { return C.on_main_thread() != 0 }
func threadSupport() int  { return int(C.thread_support()) }
func maxTag() int         { return int(C.max_tag()) }
func initThreads() error  { return check("MPI_Init_thread", C.initialize()) }
func finalize() error     { return check("MPI_Finalize", C.MPI_Finalize()) }
func abortJob()           { C.abort_job() }

func fromFortran(handle int) (communicator, error) {
	r := C.from_fortran(C.MPI_Fint(handle))
	if r.err != 0 || int(C.MPI_Fint(handle)) != handle {
		return 0, fmt.Errorf("mpi: %d is not the Fortran handle of an intracommunicator; get one from MPI_Comm_c2f", handle)
	}
	return communicator(r.value), nil
}

func (c communicator) dup() (communicator, error) {
	r := C.comm_dup(C.handle(c))
	return communicator(r.value), check("MPI_Comm_idup", r.err)
}

func communicatorOf(worldRanks []int32) (communicator, error) {
	r := C.comm_of((*C.int32_t)(&worldRanks[0]), C.int(len(worldRanks)))
	return communicator(r.value), check("MPI_Comm_create_group", r.err)
}

func (c communicator) rank() int   { return int(C.comm_rank(C.handle(c))) }
func (c communicator) size() int   { return int(C.comm_size(C.handle(c))) }
func (c communicator) free() error { return check("MPI_Comm_free", C.comm_free(C.handle(c))) }

func (c communicator) returnErrors() error {
	return check("MPI_Comm_set_errhandler", C.return_errors(C.handle(c)))
}

// The buffers of the calls below must be pinned, and shorter than 2 GiB.

func (c communicator) send(dst, tag int, data []byte) (operation, error) {
	return started("MPI_Isend", C.start_send(C.handle(c), C.int(dst), C.int(tag), address(data), C.int(len(data))))
}

func (m message) recv(buf []byte) (operation, error) {
	return started("MPI_Imrecv", C.start_recv(C.handle(m), address(buf), C.int(len(buf))))
}

func (c communicator) barrier() (operation, error) {
	return started("MPI_Ibarrier", C.start_barrier(C.handle(c)))
}

func (c communicator) bcast(root int, buf []byte) (operation, error) {
	return started("MPI_Ibcast", C.start_bcast(C.handle(c), C.int(root), address(buf), C.int(len(buf))))
}

func (c communicator) alltoall(send, recv []byte, each int) (operation, error) {
	return started("MPI_Ialltoall", C.start_alltoall(C.handle(c), address(send), address(recv), C.int(each)))
}

// sumAndScatter adds up the ranks' int64s, and gives each rank its part of the sums.
func (c communicator) sumAndScatter(send, recv []byte) (operation, error) {
	const int64Bytes = 8
	return started("MPI_Ireduce_scatter_block", C.start_sum_and_scatter(C.handle(c), address(send), address(recv), C.int(len(recv)/int64Bytes)))
}

// take receives a message with the given tag, which is as long as buf, if one has
// arrived. It needs no pin.
func (c communicator) take(tag int, buf []byte) (src int, found bool, err error) {
	e := C.take(C.handle(c), C.int(tag), address(buf), C.int(len(buf)))
	return int(e.src), e.arrived != 0, check("MPI_Mrecv", e.err)
}

// An event is the end of an operation, the arrival of a chunk, or neither.
type event struct {
	finished, arrived bool
	src, tag          int
	chunk             chunk
}

// poll tries a number of times for a chunk to arrive or for ops[0], if there is
// one, to finish.
func (c communicator) poll(ops []operation, tries int) (event, error) {
	var op operation
	if len(ops) > 0 {
		op = ops[0]
	}
	e := C.poll_events(C.handle(c), C.int(len(ops)), C.handle(op), C.int(tries))
	return event{
		finished: e.finished != 0, arrived: e.arrived != 0,
		src: int(e.src), tag: int(e.tag), chunk: chunk{message(e.message), int(e.bytes)},
	}, check("waiting", e.err)
}

func address(buf []byte) *C.char {
	if len(buf) == 0 {
		return nil
	}
	return (*C.char)(unsafe.Pointer(&buf[0]))
}

func started(call string, r C.result) (operation, error) {
	return operation(r.value), check(call, r.err)
}

func check(call string, code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	var text [C.MPI_MAX_ERROR_STRING]C.char
	var length C.int
	C.MPI_Error_string(code, &text[0], &length)
	return fmt.Errorf("mpi: %s: %s", call, C.GoStringN(&text[0], length))
}
