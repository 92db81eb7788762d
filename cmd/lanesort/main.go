// Lanesort sorts files of numbers, tables and lines, on one machine or across MPI ranks.
//
// Usage:
//
//	lanesort info [--json]
//	lanesort sort [IN...] [-o OUT] [--by COLUMN]... [--lines] [-r] [-u] [--top K] [--argsort]
//	lanesort tune [-o FILE|DIR/] [--quick] [--input FILE [--type T]]
//	lanesort bench [--quick] [--ranks N] [--format table|go|json|csv] [--plot DIR]
//
// Built with the tag mpi or mpich, and started by that MPI's mpirun, each
// process is one rank. See docs/command.md for the file formats.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/machine/host"
)

// errReported ends the command with a failure whose cause is already printed.
var errReported = errors.New("already reported")

func main() {
	cleanUpOnSignal()
	root := &cobra.Command{
		Use:           "lanesort",
		Short:         "Sort numbers, tables and lines, on one machine or across MPI ranks",
		Version:       host.ModuleVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	info := infoCommand()
	root.AddCommand(info, sortCommand(), tuneCommand(), benchCommand())
	root.SetFlagErrorFunc(usageError)
	switch cmd, err := root.ExecuteC(); {
	case err == nil:
		return
	case isLostReader(err):
		os.Exit(statusAfter(syscall.SIGPIPE))
	case errors.Is(err, errReported):
	// MPI starts only once in a launch, so info leaves it to whatever a script runs next.
	case mpi.Launched() && mpi.Implementation() != "" && cmd != info:
		refuseTogether(err)
	default:
		say(err.Error())
	}
	os.Exit(1)
}

// say prints a line for the user, apart from the results on standard output.
func say(line string) { fmt.Fprintln(os.Stderr, "lanesort:", line) }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// isLostReader reports whether a pipe was closed, as by "| head", which is no news.
func isLostReader(err error) bool { return errors.Is(err, syscall.EPIPE) }

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

// cleanUpOnSignal makes an interrupt remove unfinished output before it ends
// the process.
func cleanUpOnSignal() {
	signal.Ignore(syscall.SIGPIPE) // so that a write fails instead, and the usual cleaning follows
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		atomicfile.Abandon()
		say("stopped by a signal: " + s.String())
		dieOf(s.(syscall.Signal))
	}()
}

// dieOf ends the process by a signal, which a shell must see to stop a loop.
func dieOf(s syscall.Signal) {
	// The runtime answers SIGQUIT with a dump of its stacks, and process 1 cannot signal itself.
	if self, err := os.FindProcess(os.Getpid()); err == nil && s != syscall.SIGQUIT && self.Pid != 1 {
		signal.Reset(s)
		if self.Signal(s) == nil {
			time.Sleep(time.Second) // another thread may be the one to take it
		}
	}
	os.Exit(statusAfter(s))
}

// statusAfter returns the exit status by which a shell tells of a signal.
func statusAfter(s syscall.Signal) int { return 128 + int(s) }
