package main

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/files/filesort"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/progress"
)

const sortHelp = `Sort the numbers in IN into OUT, in ascending order with NaNs first.
OUT may be IN, and is replaced only if the whole run succeeds.

The extension of each name decides its format:
  .npy   a one-dimensional NumPy array of integers, float32 or float64
  .bin   raw little-endian keys; as IN, it needs --type
  other  text, one number a line; - is standard input or output

Under mpirun each process is a rank, and reads and writes only its share of a
binary file.`

const sortExamples = `  lanesort sort keys.npy -o sorted.npy
  lanesort sort keys.txt -o - --argsort --ranks 4
  mpirun -np 4 lanesort sort keys.bin --type uint64 -o keys.bin`

func sortCommand() *cobra.Command {
	var (
		job          filesort.Job
		ranks        rankCount
		showProgress bool
	)
	cmd := &cobra.Command{
		Use:     "sort IN -o OUT",
		Short:   "Sort a file of numbers",
		Long:    sortHelp,
		Example: sortExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError(cmd, fmt.Errorf("want one input file, or - for standard input, but got %d", len(args)))
			}
			if job.Out == "" {
				return usageError(cmd, errors.New("give the output with -o FILE, or -o - for standard output"))
			}
			job.In, job.InProcess = args[0], !mpi.Launched()
			if !cmd.Flags().Changed("progress") {
				showProgress = terminalIsFree(job)
			}
			return runSort(job, ranks, showProgress)
		},
	}
	flags := cmd.Flags()
	flags.FuncP("output", "o", "write the result to `OUT`", setPath(&job.Out))
	typeFlag(cmd, &job.Type)
	flags.BoolVar(&job.Argsort, "argsort", false, "write the int64 positions of the sorted keys, counted from 0")
	flags.Func("ranks", "sort on `N` ranks inside this process", ranks.set)
	flags.Func("algorithm", "sort with `A`: hypercube (the default), or counting for integers of a narrow range", func(name string) error {
		if job.Counting = name == "counting"; !job.Counting && name != "hypercube" {
			return errors.New("want hypercube or counting")
		}
		return nil
	})
	flags.BoolVar(&showProgress, "progress", false, "show the progress of a long run (default: if stderr is a terminal)")
	return cmd
}

// terminalIsFree reports whether stderr is a terminal on which a bar would not
// be drawn over keys.
func terminalIsFree(job filesort.Job) bool {
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
	typed := job.In == keyfile.Stdio && isTerminal(os.Stdin)
	shown := job.Out == keyfile.Stdio && isTerminal(os.Stdout)
	return isTerminal(os.Stderr) && !typed && !shown
}

func runSort(job filesort.Job, ranks rankCount, showProgress bool) error {
	var failed atomic.Bool
	err := ranks.run(func(c *comm.Comm) error {
		job := job
		if showProgress && c.Rank() == 0 {
			job.Progress = progress.Start(os.Stderr)
		}
		report, err := filesort.Run(c, job)
		job.Progress.Stop()
		if _, agreed := errors.AsType[filesort.Failure](err); err != nil && !agreed {
			return err
		}
		failed.Store(err != nil)
		if c.Rank() == 0 {
			printOutcome(report, err)
		}
		// mpirun ends the job when one rank fails, whoever is still printing.
		return c.Barrier()
	})
	if err == nil && failed.Load() {
		return errReported
	}
	return err
}

func printOutcome(report filesort.Report, err error) {
	if err != nil {
		say(err.Error())
		return
	}
	if report.Note != "" {
		say(report.Note)
	}
	say(report.String())
}
