// Package extsort sorts more records than memory holds, in one process or across ranks.
//
// A record is a key and a value, both bytes. Records come out in the order of their keys, as
// [bytes.Compare] has it, and those whose keys are equal in the order in which they were
// added. [AppendNumber], [AppendString] and [AppendNull] build keys that have the order of
// the values in them.
//
// While the records fit in memory, the disk is not touched. The rest go to files that have no
// name, and so cannot outlive the process.
package extsort

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/runs"
)

// MaxRecord is the most bytes in the key and the value of a record together.
const MaxRecord = 1 << 30

// A Sorter takes records with [Sorter.Add], and then gives them in order with [Sorter.All].
// It must be closed. Its methods must not be called concurrently.
//
// The first failure of the disk, the context or a rank ends the sort and frees its files.
// Every later call then has that error.
type Sorter struct {
	ctx   context.Context
	stop  context.CancelFunc // ends any work of the runs
	runs  *runs.Sorter
	stage stage
	err   error

	intake *intake
	merges int // the loops over All that are under way
}

// A stage is how far a Sorter has come.
type stage int

const (
	adding stage = iota
	sorted
	distributed
	closed
)

var (
	errClosed      = errors.New("extsort: the Sorter is closed")
	errLateAdd     = errors.New("extsort: Add was called after All or Distribute")
	errDistributed = errors.New("the Sorter has been distributed already")
	errMerging     = errors.New("the Sorter is in a loop over All")
)

// New returns an empty Sorter.
func New(opts ...Option) *Sorter {
	resources := resourcesOf(opts)
	s := &Sorter{ctx: resources.Context}
	resources.Context, s.stop = context.WithCancel(s.ctx)
	s.runs = runs.New(runs.Order{}, resources, func() runs.Batch { return newBatch() })
	s.intake = newIntake(s.runs)
	return s
}

// Add adds a record, and copies both its key and its value. Either may be empty. It must not
// be called after [Sorter.All] or [Sorter.Distribute].
func (s *Sorter) Add(key, value []byte) error {
	size := int64(len(key)) + int64(len(value))
	switch {
	case s.check() != nil:
		return s.err
	case s.stage != adding:
		return errLateAdd
	case size > MaxRecord: // A sort that lacks a record must not pass for a whole one.
		return s.fail(fmt.Errorf("a record has %d bytes, and the most is %d", size, MaxRecord))
	}
	return s.fail(s.intake.add(key, value))
}

// endAdding sorts the last records, unless the sort has failed.
func (s *Sorter) endAdding() error {
	if s.check() == nil && s.stage == adding {
		s.stage = sorted
		return s.fail(s.intake.finish())
	}
	return s.err
}

// Distribute divides the records of all ranks' Sorters among them, so that [Sorter.All] gives
// the caller's share: rank 0 has the first records, rank 1 the next, and so on. Records whose
// keys are equal are in order of rank, and then of Add. The shares differ by at most 2%, or by
// one record, whatever the keys.
//
// Distribute is collective, and may be called once. If the Sorter of any rank has failed, or
// fails now, every rank gets a [comm.RankError], and the communicator stays usable.
func (s *Sorter) Distribute(c *comm.Comm) error {
	problem := s.endAdding()
	hasShare := s.stage == distributed
	switch {
	case problem != nil:
	case hasShare:
		problem = errDistributed
	case s.merges > 0:
		problem = errMerging
	}
	private, err := ranks.Open(c, "extsort.Distribute", problem)
	if err == nil {
		s.stage, err = distributed, s.runs.Distribute(private)
	}
	if err != nil && s.err == nil && !hasShare {
		s.err = err // or All would pass off the rank's own records as its share
		s.release()
	}
	return err
}

// All returns the keys and values of the records, in order. A pair is valid until the next.
// The loop ends early if the sort fails, so check [Sorter.Err] after it. It may be left at any
// point, and a later one starts from the first record again.
func (s *Sorter) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if s.endAdding() != nil {
			return
		}
		if s.merges > 0 {
			s.err = errors.New("extsort: All was called in a loop over All")
			return
		}
		s.merges++
		defer func() {
			if s.merges--; s.err != nil || s.stage == closed {
				s.release()
			}
		}()
		_ = s.fail(s.runs.Write(runs.PrintNothing, func(_ []byte, window runs.Batch, _ int) error {
			rows := window.(*runs.Rows)
			for _, row := range rows.Sorted() {
				if s.check() != nil || !yield(slices.Clip(rows.Key(row)), slices.Clip(rows.Body(row))) {
					return io.EOF
				}
			}
			return nil
		}))
	}
}

// Err returns the error that ended the sort, if one has.
func (s *Sorter) Err() error { return s.err }

// Close frees the memory and the disk space of the records. It may be called more than once.
func (s *Sorter) Close() error {
	s.stage = closed
	s.release()
	return nil
}

// check returns the error that keeps the sort from going on.
func (s *Sorter) check() error {
	switch {
	case s.err != nil:
	case s.stage == closed:
		s.err = errClosed
	case s.ctx.Err() != nil:
		return s.fail(context.Cause(s.ctx))
	}
	return s.err
}

// fail ends the sort, unless the cause is nil.
func (s *Sorter) fail(cause error) error {
	if cause != nil && s.err == nil {
		s.err = fmt.Errorf("extsort: %w", cause)
		s.release()
	}
	return s.err
}

// release leaves the runs to a merge that is under way, which calls it again.
func (s *Sorter) release() {
	if s.merges == 0 {
		s.stop()
		s.intake.drop()
		s.runs.Close()
	}
}
