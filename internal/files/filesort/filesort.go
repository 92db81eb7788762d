// Package filesort sorts files into a file: numbers, lines or tables. One rank sorts any
// amount with package runs; several hold a share each, and sort those together.
package filesort

import (
	"cmp"
	"errors"
	"time"

	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/budget"
	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/progress"
	"github.com/lanesort/lanesort/internal/files/rowfile"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that handles whatever cannot be shared: pipes, compressed files,
// headings, and the renaming of the output.
const root = 0

// A Job says what to sort. All ranks must have the same, but for Resources and Progress.
type Job struct {
	In                  []string
	Out                 string
	InFormat, OutFormat stream.Format // if they are not to go by the names
	KeepFormat          bool          // an output whose name says nothing has the format of the input

	// With neither of these, the inputs are numbers.
	By    []rowfile.Key
	Lines bool

	Type         keyfile.Type
	Header       stream.Header
	Delimiter    byte
	DecimalComma bool
	Missing      decimal.Missing

	runs.Order
	runs.Resources      // of each rank
	Counting       bool // sort with countingsort instead of hypercube
	Progress       *progress.Bar
}

// A subject is what a job sorts, in batches of type B. S is what parsing finds out about it.
type subject[B, S any] interface {
	// Open reads the heading of an input, which has the given number.
	Open(in *stream.Input, number int) (stream.Source[B], error)
	// CheckOutput refuses a format that cannot hold the rows of the inputs that are open.
	CheckOutput(stream.Format) error
	NewBatch() B

	Survey() S
	// Merge adds the survey of another rank.
	Merge(S)
	// Finish checks what can be known only once all is parsed. The rest follow it.
	Finish() error

	// Heading returns what comes before the rows. Only an NPY file needs their count.
	Heading(format stream.Format, count int64) []byte
	// Encoding returns that of the output, or nil for the bytes as they are printed.
	Encoding() encoding.Encoding
	// Print returns a range of a sorted batch. It may use the buffer.
	Print(format stream.Format, buffer *[]byte, sorted B, start, end int) []byte

	Describe(rows int64) string
	Notes() []string
}

type batch[B any] interface {
	runs.Batch[B]
	Kernel(rows int) string
}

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
	report Report
}

// agree turns an error on any rank into a Failure on all.
func (r *rank) agree(own error) error { return AsFailure(r.Agree(own)) }

// Run does the job. It is collective. Any error but a [Failure] means that
// communication has broken down. Job.Out changes only if all ranks succeed,
// unless it is a stream.
func Run(c *comm.Comm, job Job) (Report, error) {
	start := time.Now()
	r := &rank{Comm: c, Job: job, report: Report{Ranks: c.Size()}}
	if err := r.agree(cmp.Or(sortkernels.Check(), r.prepareOutput())); err != nil {
		return Report{}, err
	}
	err := r.sort()
	if misjudged, ok := errors.AsType[rowfile.Misjudged](err); ok {
		err = r.sortAgain(misjudged)
	}
	r.report.Total = time.Since(start)
	return r.report, err
}

// prepareOutput finds an output that cannot be written, before any work is done.
func (r *rank) prepareOutput() (err error) {
	if r.OutFormat == "" {
		r.OutFormat, err = stream.FormatOf(r.Out)
	}
	if err == nil && r.Rank() == root {
		err = stream.Probe(r.Out)
	}
	return stream.ExplainOutput(r.Out, err)
}

func (r *rank) sort() error {
	switch {
	case r.Lines:
		lines := &rowfile.Lines{Order: r.Order, HasHeader: r.Header == stream.WithHeader, MaxRow: maxRow()}
		return sortSubject(r, lines, rowMethod)
	case len(r.By) > 0:
		return sortSubject(r, rowfile.NewTable(rowfile.TableOptions{
			By: r.By, Header: r.Header, Delimiter: r.Delimiter, DecimalComma: r.DecimalComma,
			Missing: r.Missing, Order: r.Order, MaxRow: maxRow(),
		}), rowMethod)
	default:
		writesText := cmp.Or(r.OutFormat, stream.Text) == stream.Text
		return sortSubject(r, keyfile.New(keyfile.Options{
			Type: r.Type, Header: r.Header, Missing: r.Missing, Order: r.Order,
			KeepSkipped: writesText && stream.Replaces(r.Out, r.In),
		}), numberMethod)
	}
}

// sortAgain mends a misjudgement, if the inputs can be read twice. The root decides that,
// since they may be on its host alone.
func (r *rank) sortAgain(misjudged rowfile.Misjudged) error {
	canReread, err := fromRoot(r.Comm, stream.CanReread(r.In))
	switch {
	case err != nil:
		return err
	case !canReread:
		return Failure{misjudged}
	default:
		r.By = misjudged.By
		return r.sort()
	}
}

// maxRow is less than usual where memory is so short that the copies of a row would not fit.
func maxRow() int {
	const copies = 16        // of a row: as read, keyed, stored, merged and printed, each in a buffer that grows
	const mebibyte = 1 << 20 // the limit is whole ones, as a message gives it
	return int(min(stream.MaxRow, max(budget.Memory()/copies/mebibyte, 1)*mebibyte))
}

func sortSubject[B batch[B], S any](r *rank, s subject[B, S], m method[B]) (err error) {
	in := &inputs[B, S]{rank: r, subject: s}
	defer in.close()
	if r.Size() == 1 && !r.Counting {
		err = r.agree(sortAlone(r, in))
	} else {
		err = sortTogether(r, in, m)
	}
	if err == nil {
		r.report.Subject, r.report.Notes = s.Describe(r.report.Rows), s.Notes()
	}
	return err
}
