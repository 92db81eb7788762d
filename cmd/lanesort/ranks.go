package main

import (
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/filesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/invocation"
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

// run calls body on the ranks of mpirun if that started this process, once they have agreed
// on the command, its flags and its files. Otherwise it calls body on ranks inside the process.
func (n rankCount) run(cmd *cobra.Command, inputs []string, output string, body func(*comm.Comm) error) error {
	if !mpi.Launched() {
		return runAndReport(max(int(n), 1), body)
	}
	if n != 0 {
		return fmt.Errorf("--ranks %d cannot be used under mpirun, whose -np sets the number of ranks", n)
	}
	own, refusal := invocationOf(cmd, inputs, output)
	return runAndReport(1, func(c *comm.Comm) error {
		if err := invocation.Agree(c, own, refusal); err != nil {
			return err
		}
		return body(c)
	})
}

// refuseTogether tells the other ranks of mpirun why this one will not run. They would
// otherwise wait for it to start MPI, under MPICH for ever.
func refuseTogether(refusal error) {
	_ = runAndReport(1, func(c *comm.Comm) error { // it fails, and prints why
		return invocation.Agree(c, invocation.Invocation{}, refusal)
	})
}

// runAndReport is like [mpi.RunAnywhere], but prints any error and returns errReported for
// it. An error that the ranks have agreed on is printed only once, and ends them gently.
func runAndReport(ranks int, body func(*comm.Comm) error) error {
	var failed, lostReader atomic.Bool
	err := mpi.RunAnywhere(ranks, func(c *comm.Comm) error {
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
		say(err.Error())
		return errReported
	case lostReader.Load():
		return syscall.EPIPE
	case failed.Load():
		return errReported
	default:
		return nil
	}
}
