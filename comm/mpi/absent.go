//go:build !cgo || !(mpi || mpich)

package mpi

import (
	"errors"

	"github.com/lanesort/lanesort/comm"
)

var errAbsent = errors.New("mpi: this program was built without MPI; build it with cgo and -tags mpi (Open MPI) or -tags mpich")

func implementation() string { return "" }
func ucxLoaded() bool        { return false }

func run(func(*comm.Comm) error) error { return errAbsent }

func attach(int) (*comm.Comm, func() error, error) { return nil, nil, errAbsent }
