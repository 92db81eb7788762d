//go:build cgo && mpi

package mpi

import (
	"fmt"
	"runtime"
	"slices"

	empi "github.com/emer/empi/mpi"

	"github.com/lanesort/lanesort/comm"
)

func init() {
	jobs["empi"] = func() error {
		runtime.LockOSThread()
		if err := empi.InitThreadSafe(); err != nil {
			return err
		}
		members := []int{3, 0, 2}
		group, err := empi.NewComm(members)
		if err != nil {
			return err
		}
		if want := slices.Index(members, empi.WorldRank()); want >= 0 {
			err := RunOn(group, func(c *comm.Comm) error {
				if c.Rank() != want || c.Size() != len(members) {
					return fmt.Errorf("rank %d of %d, want %d of %d", c.Rank(), c.Size(), want, len(members))
				}
				return conforms(c)
			})
			if err != nil {
				return err
			}
			if err := group.Barrier(); err != nil {
				return err
			}
		}
		empi.Finalize()
		return nil
	}
}
