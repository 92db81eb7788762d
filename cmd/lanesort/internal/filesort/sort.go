package filesort

import (
	"fmt"
	"io"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/runs"
)

// sortInputs sorts on any number of ranks, each of which spills what its memory cannot hold.
func sortInputs(r *rank, in *inputs) error {
	if err := divideInput(r, in); err != nil {
		return err
	}
	sorter := in.newSorter()
	defer sorter.Close()
	if err := r.agree(r.checkDisk(in)); err != nil {
		return err
	}
	loaded, isAll, err := loadNumbers(r, in, sorter)
	if err == nil && isAll {
		err = finishTogether(r, in)
	}
	if err != nil {
		return err
	}
	if share, isNumbers := in.table.NewBatch().(*keyfile.Keys); isAll && isNumbers {
		return sortNumbers(r, in, join(share, loaded, r.Order))
	}

	err = sorter.Read(runs.FeedsOf(loaded))
	if err == nil {
		err = sorter.Read(in.newFeed)
	}
	if err = r.agreeOnLoad(err); err == nil && !isAll {
		err = finishTogether(r, in)
	}
	if err == nil {
		err = r.checkAlgorithm(in.table.NewBatch())
	}
	if err != nil {
		return err
	}
	r.Progress.Set("merging", 0, 0)
	if err := sorter.Distribute(ranks.Private(r.Comm)); err != nil {
		return AsFailure(err)
	}
	return writeRuns(r, in.table, sorter)
}

// checkDisk refuses at once an array that would fill the disk hours later.
func (r *rank) checkDisk(in *inputs) error {
	keepsOnlyKeys := r.Positions && len(r.By) > 0
	if in.file == nil || keepsOnlyKeys || !r.KeepsAll() {
		return nil // much less may be kept
	}
	rows, rowBytes := in.source.Left()
	if r.Positions {
		rowBytes += positionBytes
	}
	need := float64(rows) * float64(rowBytes)
	if need <= float64(r.Memory) {
		return nil
	}
	if dir := r.Dir(); need > float64(r.Memory)+budget.Disk(dir) {
		return in.file.Explain(fmt.Errorf("its rows need at least %s of memory and disk, but the sort has %s of memory and %q has %s free: give another --temp-dir",
			budget.Format(need), budget.Format(float64(r.Memory)), dir, budget.Format(budget.Disk(dir))))
	}
	return nil
}

const positionBytes = 8

// writeRuns is collective. It writes the rows of all ranks' sorters.
func writeRuns(r *rank, t *table.Table, sorter *runs.Sorter) error {
	count := min(sorter.Rows(), r.Limit()) // for the progress, unless the heading or the other ranks need it exact
	if r.OutFormat == stream.NPY || r.HasTop && r.Size() > 1 {
		own, err := sorter.Count()
		if err := r.agree(err); err != nil {
			return err
		}
		if own, count, err = r.shareOfTop(own); err != nil {
			return err
		}
		sorter.Truncate(own)
	}
	rows := r.printed(t, count, sorter.Write)
	rows.measure = func() (int64, error) { return measureRuns(r, t, sorter) }
	if err := writeOutput(r, t, count, rows); err != nil {
		return err
	}
	return r.reportOn(t, sorter)
}

// shareOfTop is collective. Given the rank's sorted rows, it returns how many of them are
// written, and how many of all ranks'.
func (r *rank) shareOfTop(rows int64) (own, all int64, err error) {
	counts := make([]int64, r.Size())
	err = comm.Allgather(r.Comm, []int64{rows}, counts)
	wanted := max(r.Limit()-ranks.Sum(counts[:r.Rank()]), 0)
	return min(rows, wanted), min(ranks.Sum(counts), r.Limit()), err
}

// printed returns the share that a merge gives, of about some rows.
func (r *rank) printed(t *table.Table, about int64, merge func(runs.Printer, runs.Writer) error) share {
	return share{write: func(w io.Writer) error {
		return merge(r.printer(t), func(text []byte, _ runs.Batch, n int) error {
			r.report.Written += int64(n)
			r.Progress.Set("writing", min(r.report.Written, about), about)
			_, err := w.Write(text)
			return err
		})
	}}
}

func (r *rank) printer(t *table.Table) runs.Printer {
	return func(buffer *[]byte, sorted runs.Batch, n int) []byte {
		return t.Print(r.OutFormat, buffer, sorted, 0, n)
	}
}

// measureRuns returns the bytes that the rows of a sorter take in the output. For some
// that takes a merge.
func measureRuns(r *rank, t *table.Table, sorter *runs.Sorter) (size int64, err error) {
	if _, isKnown := t.PrintedSize(r.OutFormat, 0, 0); isKnown {
		rows, err := sorter.Count()
		size, _ = t.PrintedSize(r.OutFormat, rows, sorter.BodySize())
		return size, err
	}
	err = sorter.Write(r.printer(t), func(text []byte, _ runs.Batch, _ int) error {
		size += int64(len(text))
		return nil
	})
	return size, err
}

// reportOn is collective. It gives the report the totals of all ranks' sorters.
func (r *rank) reportOn(t *table.Table, sorter *runs.Sorter) error {
	rows := max(sorter.Rows(), r.report.Rows) // a merge may stop early, once a check has counted them
	totals := []int64{rows, r.report.Written, sorter.Spilled()}
	err := comm.Allreduce(r.Comm, totals, comm.Sum)
	r.report.Rows, r.report.Written, r.report.Spilled = totals[0], totals[1], totals[2]
	r.report.Kernel, r.report.Sorting = t.Kernel(sorter.LongestBatch()), sorter.Sorting()
	return err
}
