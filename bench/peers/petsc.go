//go:build peers

package main

/*
#cgo pkg-config: ompi
#cgo LDFLAGS: -lpetsc
#include <petscvec.h>

typedef struct {
	Vec owned, wanted;
	VecScatter scatter;
} exchange;

static int start(void) {
	PetscCall(PetscOptionsSetValue(NULL, "-no_signal_handler", NULL)); // the signals are Go's
	return PetscInitializeNoArguments();
}

static int create_vectors(exchange *e, PetscInt owned, PetscInt wanted) {
	PetscCall(VecCreateMPI(PETSC_COMM_WORLD, owned, PETSC_DETERMINE, &e->owned));
	PetscCall(VecCreateSeq(PETSC_COMM_SELF, wanted, &e->wanted));
	PetscCall(VecSet(e->owned, 1));
	return VecSet(e->wanted, 1);
}

static int set_up(exchange *e, const PetscInt *globals, PetscInt n) {
	IS from;
	PetscCall(ISCreateGeneral(PETSC_COMM_SELF, n, globals, PETSC_USE_POINTER, &from));
	PetscCall(VecScatterCreate(e->owned, from, e->wanted, NULL, &e->scatter));
	PetscCall(VecScatterSetUp(e->scatter));
	return ISDestroy(&from);
}

static int gather(exchange *e) {
	PetscCall(VecScatterBegin(e->scatter, e->owned, e->wanted, INSERT_VALUES, SCATTER_FORWARD));
	return VecScatterEnd(e->scatter, e->owned, e->wanted, INSERT_VALUES, SCATTER_FORWARD);
}

static int scatter(exchange *e) {
	PetscCall(VecScatterBegin(e->scatter, e->wanted, e->owned, ADD_VALUES, SCATTER_REVERSE));
	return VecScatterEnd(e->scatter, e->wanted, e->owned, ADD_VALUES, SCATTER_REVERSE);
}

static int destroy(exchange *e) {
	PetscCall(VecScatterDestroy(&e->scatter));
	PetscCall(VecDestroy(&e->owned));
	return VecDestroy(&e->wanted);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"time"

	"github.com/lanesort/lanesort/comm"
)

func petscVersion() string { return fmt.Sprintf("%d.%d", C.PETSC_VERSION_MAJOR, C.PETSC_VERSION_MINOR) }

func petscError(code C.int) error {
	if code != 0 {
		return fmt.Errorf("PETSc error %d", code)
	}
	return nil
}

func startPetsc() error { return petscError(C.start()) }
func stopPetsc() error  { return petscError(C.PetscFinalize()) }

// A vecScatter is PETSc's counterpart of a schedule, with its two arrays.
type vecScatter struct{ exchange C.exchange }

// withVecScatter returns the time that use returns, given a VecScatter that
// wants globals of a block-distributed vector, and how long that took to set up.
// Its indices have 32 bits.
func withVecScatter(c *comm.Comm, owned int, globals []int64, use func(v *vecScatter, setUp time.Duration) (time.Duration, error)) (time.Duration, error) {
	v, indices := new(vecScatter), converted[C.PetscInt](globals)
	if err := petscError(C.create_vectors(&v.exchange, C.PetscInt(owned), C.PetscInt(len(indices)))); err != nil {
		return 0, err
	}
	elapsed, err := slowest(c, func() error { return petscError(C.set_up(&v.exchange, &indices[0], C.PetscInt(len(indices)))) })
	if err == nil {
		elapsed, err = use(v, elapsed)
	}
	return elapsed, errors.Join(err, petscError(C.destroy(&v.exchange)))
}

func (v *vecScatter) gather() error  { return petscError(C.gather(&v.exchange)) }
func (v *vecScatter) scatter() error { return petscError(C.scatter(&v.exchange)) }
