package filesort

import (
	"io"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/runs"
)

// checkInputs reads the inputs, which have been started, and fails on the first row that is
// out of order in its input.
func checkInputs(r *rank, in *inputs) error {
	sorter := in.newSorter() // only for its shares of the memory
	defer sorter.Close()
	c := checker{table: in.table, isStrict: r.Task == Check && r.Unique}
	// While a later row may change the order, a fault is only noted.
	mayChange := in.table.MayReadAgain()
	var culprit *feed
	var culpritRow int
	r.report.Rows = 0
	err := runs.InTurns(sorter.Threads(), func(int) runs.Steps {
		f := &feed{inputs: in}
		var isOversized bool
		var row int
		return runs.Steps{
			Take: func() (_ bool, err error) {
				isOversized, err = f.Cut(sorter.BatchWeight())
				return isOversized, err
			},
			Work: func() error {
				batch, err := f.Parse()
				if err == nil {
					row = runs.FirstOutOfOrder(batch, 0, c.isStrict)
				}
				return err
			},
			Give: func() error {
				r.report.Rows += int64(f.batch.Len())
				if !c.follows(f.batch, f.input) {
					row = 0
				}
				if row < f.batch.Len() && culprit == nil {
					culprit, culpritRow = f, row
				}
				if culprit == f || isOversized {
					f = &feed{inputs: in}
				}
				if culprit != nil && !mayChange {
					return io.EOF
				}
				return nil
			},
		}
	})
	if err == nil && (culprit == nil || mayChange) {
		err = in.finish()
	}
	if err == nil && culprit != nil {
		err = culprit.OutOfOrder(culpritRow)
	}
	return err
}

// A checker compares the first row of each batch with the last before it.
type checker struct {
	table    *table.Table
	isStrict bool
	last     runs.Batch // of one row, once there is one
	input    int        // that it came from
}

// follows reports whether a batch may follow those so far.
func (c *checker) follows(batch runs.Batch, input int) bool {
	if batch.Len() == 0 {
		return true
	}
	border := c.table.NewBatch() // which gives both rows one type
	if c.last != nil && c.input == input {
		border.Append(c.last, 0, 1)
		border.Append(batch, 0, 1)
	}
	c.last, c.input = c.table.NewBatch(), input
	c.last.Append(batch, batch.Len()-1, batch.Len())
	return runs.FirstOutOfOrder(border, 0, c.isStrict) == border.Len()
}
