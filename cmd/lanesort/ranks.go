package main

import (
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/filesort"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
)

// maxRanks bounds in-process ranks, whose bookkeeping grows with their square.
const maxRanks = 1024

// A rankCount is the value of --ranks, or 0 if that was not given.
type rankCount int

func (n *rankCount) set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxRanks {
		return fmt.Errorf("want a number from 1 to %d", maxRanks)
	}
	*n = rankCount(count)
	return nil
}

// run calls body on the ranks of mpirun if that started this process, and
// otherwise on ranks inside it.
func (n rankCount) run(body func(*comm.Comm) error) error {
	if n != 0 && mpi.Launched() {
		return fmt.Errorf("--ranks %d cannot be used under mpirun, whose -np sets the number of ranks", n)
	}
	return mpi.RunAnywhere(max(int(n), 1), body)
}

// runAndReport is like run, but an error that the ranks have agreed on is printed only
// once, and ends them gently.
func (n rankCount) runAndReport(body func(*comm.Comm) error) error {
	var failed, lostReader atomic.Bool
	err := n.run(func(c *comm.Comm) error {
		err := filesort.AsFailure(body(c))
		if _, agreed := errors.AsType[filesort.Failure](err); !agreed {
			return err
		}
		failed.Store(true)
		if c.Rank() == 0 && isLostReader(err) {
			lostReader.Store(true)
		} else if c.Rank() == 0 {
			say(err.Error())
		}
		// mpirun ends the job when one rank fails, whoever is still printing.
		return c.Barrier()
	})
	switch {
	case err != nil:
		return err
	case lostReader.Load():
		return syscall.EPIPE
	case failed.Load():
		return errReported
	default:
		return nil
	}
}
