package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/filesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/progress"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
)

const sortHelp = `Sort the inputs into OUT. Without IN it reads standard input, and without -o it
writes standard output. OUT may be an input, and is replaced only if the whole
run succeeds. What does not fit in memory spills to disk.

  (no flag)    numbers, in ascending order with NaNs first
  --by COLUMN  the rows of a CSV, TSV or JSON Lines file, or of a NumPy matrix.
               Each comes out as it went in, and ties keep their order
  --lines      whole lines, by their bytes, as LC_ALL=C sort does
  --record N   raw records of N bytes, by the bytes that --by OFFSET+WIDTH names

With --merge the inputs must each be sorted already. --check only tells whether
they are. Both fail on the first row that is out of order.

A column is numbers, times or text, as its cells are. To say which, follow its
name with :number, :time, :dmy, :mdy, :text, :natural or :nocase.

The extension of each name decides its format, and may be followed by .gz or .zst:
  .npy   a NumPy array
  .bin   raw little-endian keys; as IN, it needs --type
  .jsonl JSON Lines; so is .ndjson
  other  text

Under mpirun the ranks do one sort together, and each reads and writes its share.
All need the same files and flags, but for --memory, --threads, --temp-dir,
--progress and --quiet. They also need -o. With -o - they write standard output,
as text unless --output-format says otherwise.`

const sortExamples = `  lanesort sort keys.npy -o sorted.npy
  lanesort sort sales.csv --by city --by amount:desc -o sorted.csv.gz
  cat *.log | lanesort sort --lines -u --memory 2G
  lanesort sort --merge --lines monday.log tuesday.log -o both.log
  mpirun -np 4 lanesort sort keys.bin --type uint64 -o keys.bin`

// A sortJob is a sort as the command line gives it.
type sortJob struct {
	filesort.Job
	ranks        rankCount
	quiet        bool
	showProgress bool
}

func sortCommand() *cobra.Command {
	var job sortJob
	cmd := &cobra.Command{
		Use:     "sort [IN...] [-o OUT]",
		Short:   "Sort files of numbers, tables, lines or records",
		Long:    sortHelp,
		Example: sortExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed(helpOrSizes) {
				return answerH(cmd, args)
			}
			job.Unique = job.Unique || job.Counts
			if err := cmp.Or(checkSortFlags(cmd), job.checkFields(), job.setFiles(args)); err != nil {
				return usageError(cmd, err)
			}
			if !cmd.Flags().Changed("progress") {
				job.showProgress = !job.quiet && job.terminalIsFree()
			}
			return job.run(cmd)
		},
	}
	job.addFlags(cmd)
	return cmd
}

func (j *sortJob) setFiles(inputs []string) error {
	if j.Out == "" && j.Task != filesort.Check && mpi.Launched() {
		return errors.New("under mpirun, give -o FILE, or -o - for text on standard output, where mpirun may hide a failed write")
	}
	j.In = inputs
	if len(inputs) == 0 {
		if isTerminal(os.Stdin) {
			return errors.New("give an input file, a pipe, or - to type the input")
		}
		j.In = []string{stream.Stdio}
	}
	j.KeepFormat = j.Out == "" && slices.Equal(j.In, []string{stream.Stdio}) && !isTerminal(os.Stdout)
	j.Out = cmp.Or(j.Out, stream.Stdio)
	return nil
}

// terminalIsFree reports whether stderr is a terminal on which a bar would not
// be drawn over keys.
func (j *sortJob) terminalIsFree() bool {
	typed := slices.Contains(j.In, stream.Stdio) && isTerminal(os.Stdin)
	shown := j.Out == stream.Stdio && isTerminal(os.Stdout)
	return isTerminal(os.Stderr) && !typed && !shown
}

// leastMemory is what the ranks of this process need for their buffers, stacks and batches.
func (j *sortJob) leastMemory() int64 {
	const perRank = 4 << 20
	return max(budget.Floor, int64(j.ranks)*perRank)
}

// settleResources gives the ranks of this process their threads and their memory, given how
// many ranks share its machine.
func (j *sortJob) settleResources(allowed, hostRanks int64) {
	inProcess := max(int64(j.ranks), 1)
	j.Threads = max(cmp.Or(j.Threads, runtime.GOMAXPROCS(0))/int(inProcess), 1)
	// Half by default, and two thirds at most: the rest is for long rows, the page cache
	// and other programs.
	memory := max(min(cmp.Or(j.Memory, allowed/2/hostRanks*inProcess), allowed/3*2), j.leastMemory())
	const inputBuffers = 2 << 20 // of each rank; those of the first are among the allowance
	j.Memory = max((budget.Keep(memory)-(inProcess-1)*inputBuffers)/inProcess, filesort.MinMemory)

	const copies = 16        // a row has several at once, as has its key, and the collector needs room too
	const mebibyte = 1 << 20 // the limit is whole ones, as a message gives it
	j.MaxRow = int(min(stream.MaxRow, max((allowed-memory)/copies/mebibyte, 1)*mebibyte))
}

// ranksOnHost is collective. It returns how many ranks share the memory of the caller's machine.
func ranksOnHost(c *comm.Comm) (int64, error) {
	host, _ := os.Hostname() // ranks that have none are taken to share one
	hosts, err := gobs.FromAll(c, host)
	others := slices.DeleteFunc(slices.Clone(hosts), func(other string) bool { return other == host })
	return int64(len(hosts) - len(others)), err
}

// checkTempDir tries a folder that the user gave. The default need not exist, if nothing spills.
func (j *sortJob) checkTempDir() error {
	if j.TempDir == "" {
		return nil
	}
	probe, err := atomicfile.NewScratch(j.TempDir)
	if err != nil {
		return fmt.Errorf("cannot use --temp-dir %q: %w", j.TempDir, atomicfile.Cause(err))
	}
	return probe.Close()
}

func (j *sortJob) run(cmd *cobra.Command) error {
	allowed := budget.Memory()
	if allowed < j.leastMemory() {
		return fmt.Errorf("the limits on this process leave it %s of memory, and a sort needs %s", budget.Format(float64(allowed)), budget.Format(float64(j.leastMemory())))
	}
	if err := j.checkTempDir(); err != nil {
		return err
	}
	var once sync.Once
	return j.ranks.run(cmd, j.In, j.Out, func(c *comm.Comm) error {
		hostRanks, err := ranksOnHost(c)
		if err != nil {
			return err
		}
		once.Do(func() { j.settleResources(allowed, hostRanks) })
		own := *j
		report, err := own.runRank(c)
		if err == nil && c.Rank() == 0 {
			j.printReport(report)
		}
		return err
	})
}

func (j *sortJob) runRank(c *comm.Comm) (filesort.Report, error) {
	if j.showProgress && c.Rank() == 0 {
		j.Progress = progress.Start(os.Stderr)
		defer j.Progress.Stop()
	}
	return filesort.Run(c, j.Job)
}

func (j *sortJob) printReport(report filesort.Report) {
	if j.quiet {
		return
	}
	for _, note := range report.Notes {
		say(note)
	}
	say(report.String())
}
