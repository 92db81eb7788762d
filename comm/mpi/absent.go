//go:build !cgo || !(mpi || mpich)

package mpi

import (
	"errors"

	"github.com/lanesort/lanesort/comm"
)

func implementation() string { return "" }

func run(func(*comm.Comm) error) error {
	return errors.New("mpi: this program was built without MPI; build it with cgo and -tags mpi (Open MPI) or -tags mpich")
}
