package filesort

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/files/budget"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// sortAlone sorts on one rank, which spills what its memory cannot hold.
func sortAlone[B batch[B], S any](r *rank, in *inputs[B, S]) error {
	if err := in.start(); err != nil {
		return err
	}
	if err := r.checkDisk(in.source.Left()); err != nil {
		return in.file.Explain(err)
	}
	sorter := runs.New(r.Order, r.Resources, in.subject.NewBatch)
	defer sorter.Close()
	if err := sorter.Read(func() runs.Feed[B] { return &feed[B, S]{inputs: in} }); err != nil {
		return err
	}
	if err := in.subject.Finish(); err != nil {
		return err
	}
	r.report.Rows = sorter.Rows()
	if err := writeMerged(r, in.subject, sorter); err != nil {
		return err
	}
	r.report.Kernel = in.subject.NewBatch().Kernel(sorter.LongestBatch())
	r.report.Sorting, r.report.Spilled = sorter.Sorting(), sorter.Spilled()
	return nil
}

// checkDisk refuses at once an array that would fill the disk hours later.
func (r *rank) checkDisk(rows int64, rowBytes int) error {
	keepsOnlyKeys := r.Positions && len(r.By) > 0
	if keepsOnlyKeys || r.Unique || r.HasTop {
		return nil // much less may be kept
	}
	if r.Positions {
		rowBytes += positionBytes
	}
	need := float64(rows) * float64(rowBytes)
	if free := budget.Disk(r.TempDir); need > float64(r.Memory)+free {
		return fmt.Errorf("its rows need at least %s of memory and disk, but --memory is %s and %q has %s free: give another --temp-dir",
			budget.Format(need), budget.Format(float64(r.Memory)), r.TempDir, budget.Format(free))
	}
	return nil
}

const positionBytes = 8

func writeMerged[B batch[B], S any](r *rank, s subject[B, S], sorter *runs.Sorter[B]) (err error) {
	r.Progress.Set("merging", 0, 0)
	count := min(sorter.Rows(), r.Limit())
	if r.OutFormat == stream.NPY {
		if count, err = sorter.Count(); err != nil {
			return err
		}
	}
	out, err := stream.Create(r.Out, s.Encoding())
	if err != nil {
		return stream.ExplainOutput(r.Out, err)
	}
	defer out.Discard()
	write := func(data []byte) error {
		_, err := out.Write(data)
		return stream.ExplainOutput(r.Out, err)
	}
	printer := func(buffer *[]byte, sorted B, n int) []byte { return s.Print(r.OutFormat, buffer, sorted, 0, n) }
	if err := write(s.Heading(r.OutFormat, count)); err != nil {
		return err
	}
	err = sorter.Write(printer, func(data []byte, rows int) error {
		r.report.Written += int64(rows)
		r.Progress.Set("writing", r.report.Written, count)
		return write(data)
	})
	if err != nil {
		return err
	}
	r.Progress.Set("flushing", 0, 0)
	if err = out.Close(); err == nil {
		err = out.Commit()
	}
	return stream.ExplainOutput(r.Out, err)
}
