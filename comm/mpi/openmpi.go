//go:build cgo && mpi

package mpi

import (
	"fmt"

	empi "github.com/emer/empi/mpi"

	"github.com/lanesort/lanesort/comm"
)

// RunOn is like [Run] for a program that uses empi: it calls body with a
// communicator of the ranks of group, in the same order. Only those ranks call
// it. MPI must have been started by empi's InitThreadSafe, and stays running.
// No message with the tag 32749 may be under way on MPI_COMM_WORLD.
//
// RunOn exists only under the build tag mpi.
func RunOn(group *empi.Comm, body func(c *comm.Comm) error) error {
	return runOn(func() (communicator, error) {
		// empi hides its handle, but can tell who the members are.
		members := make([]int32, group.Size())
		if err := group.AllGatherI32(members, []int32{int32(empi.WorldRank())}); err != nil {
			return 0, err
		}
		return communicatorOf(members)
	}, body)
}

func startUp() error {
	if err := empi.InitThreadSafe(); err != nil {
		return fmt.Errorf("mpi: %w", err)
	}
	return nil
}

func shutDown() error {
	empi.Finalize()
	return nil
}
