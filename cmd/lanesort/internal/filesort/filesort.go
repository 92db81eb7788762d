// Package filesort sorts files into a file: numbers, lines, tables or records, of any size,
// on one rank or many. It also merges sorted files, and checks them.
package filesort

import (
	"cmp"
	"errors"
	"time"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/progress"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that handles whatever cannot be shared: pipes, compressed files,
// headings, and the renaming of the output.
const root = 0

// MinMemory is the least that a rank should be given. With less, it would merge in many passes.
const MinMemory = 2 << 20

// A Job says what to sort. All ranks must have the same, but for Resources, MaxRow and Progress.
type Job struct {
	In                  []string
	Out                 string
	InFormat, OutFormat stream.Format // if they are not to go by the names
	KeepFormat          bool          // an output whose name says nothing has the format of the input

	Task Task
	table.Options
	runs.Resources      // of each rank
	MaxRow         int  // in bytes, if it must be less than usual
	Counting       bool // sort with countingsort instead of hypercube
	Progress       *progress.Bar
}

// A Task is what a Job does with its inputs.
type Task int

// The tasks.
const (
	Sort  Task = iota
	Merge      // inputs that are each sorted
	Check      // that each input is sorted; it writes nothing
)

// A Failure is an error that every rank has, so none is left waiting.
type Failure struct{ error }

// Unwrap returns the cause.
func (f Failure) Unwrap() error { return f.error }

// AsFailure makes a Failure of an error that the ranks have agreed on, and returns any
// other as it is.
func AsFailure(err error) error {
	failed, ok := errors.AsType[*comm.RankError](err)
	switch {
	case !ok:
		return err
	case failed.Rank == root:
		return Failure{failed.Err} // seldom a fault of the rank, so do not blame it
	default:
		return Failure{err}
	}
}

// A rank is one rank's view of a Job.
type rank struct {
	*comm.Comm
	Job
	report   Report
	recorder *recorder
}

// agree turns an error on any rank into a Failure on all.
func (r *rank) agree(own error) error { return AsFailure(r.Agree(own)) }

// Run does the job. It is collective. Any error but a [Failure] means that
// communication has broken down. Job.Out changes only if all ranks succeed,
// unless it is a stream.
func Run(c *comm.Comm, job Job) (Report, error) {
	start := time.Now()
	if job.Task != Sort && c.Size() > 1 { // these read each input from its start, so the root alone does
		var report Report
		var err error
		if c.Rank() == root {
			report, err = Run(c.Range(root, root+1), job)
		}
		return report, AsFailure(c.Agree(err))
	}
	job.Advice = ": give another --temp-dir, or more --memory"
	r := &rank{Comm: c, Job: job, report: Report{Task: job.Task, Ranks: c.Size()}}
	if err := r.agree(cmp.Or(sortkernels.Check(), r.prepareOutput())); err != nil {
		return Report{}, err
	}
	r.recorder = newRecorder(r.Resources, r.In)
	defer r.recorder.stopFor(errNotNeeded)
	err := r.attempt()
	for r.learnFrom(err) {
		err = r.attempt()
	}
	r.report.Total = time.Since(start)
	return r.report, err
}

// prepareOutput finds an output that cannot be written, before any work is done.
func (r *rank) prepareOutput() (err error) {
	if r.Record > 0 {
		r.InFormat = stream.Raw
	}
	if r.Task == Check {
		return nil
	}
	if r.OutFormat == "" {
		r.OutFormat, err = stream.FormatOf(r.Out)
	}
	if r.Record > 0 && !r.Positions && r.OutFormat == "" {
		r.OutFormat = stream.Raw
	}
	if r.OutFormat.IsText() || r.OutFormat == "" && r.Counts {
		r.OutFormat = stream.Text
	}
	if err == nil && r.Rank() == root {
		err = outfile.Probe(r.Out)
	}
	return outfile.Explain(r.Out, err)
}

// attempt does the task with the guesses so far.
func (r *rank) attempt() (err error) {
	keepSkipped := cmp.Or(r.OutFormat, stream.Text) == stream.Text && outfile.Replaces(r.Out, r.In)
	opts := r.Options
	if r.mergeSorts() { // this reading only checks the order of the values
		opts.Order = runs.Order{Descending: r.Descending}
	}
	in := &inputs{rank: r, table: table.New(opts, table.Limits{MaxRow: cmp.Or(r.MaxRow, stream.MaxRow), Disk: r.Disk}, keepSkipped)}
	defer in.table.Close()
	defer in.close()
	switch r.Task {
	case Sort:
		err = sortInputs(r, in)
	case Merge:
		err = mergeInputs(r, in)
	case Check:
		if err = in.start(); err == nil {
			err = checkInputs(r, in)
		}
	}
	if _, isAgreed := errors.AsType[Failure](err); err != nil && !isAgreed && r.Size() == 1 {
		err = Failure{err}
	}
	if errors.Is(err, sheet.ErrSpansLines) && in.file != nil {
		r.recorder.stopFor(in.file.Drain())
	}
	if err == nil {
		r.report.Subject, r.report.Notes = in.table.Describe(r.report.Rows), in.table.Notes()
	}
	return err
}

// learnFrom reports whether an error tells of a wrong guess, and then mends the options.
// All ranks have that error, and each guess is mended at most once.
func (r *rank) learnFrom(err error) bool {
	misread, isMisread := errors.AsType[table.Misread](err)
	switch {
	case isMisread && r.Readings == nil:
		r.Readings = misread.Readings
	case errors.Is(err, sheet.ErrSpansLines) && !r.SpansLines:
		r.SpansLines = true
	default:
		return false
	}
	return true
}
