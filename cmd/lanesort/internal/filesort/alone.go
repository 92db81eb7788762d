package filesort

import (
	"fmt"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// sortAlone sorts on one rank, which spills what its memory cannot hold.
func sortAlone(r *rank, in *inputs) error {
	if err := in.start(); err != nil {
		return err
	}
	if err := r.checkDisk(in.source.Left()); err != nil {
		return in.file.Explain(err)
	}
	resources := r.Resources
	resources.Memory -= r.recorder.memory(r.In)
	sorter := runs.New(r.Order, resources, func() runs.Batch { return in.table.NewBatch() })
	defer sorter.Close()
	if err := sorter.Read(func() runs.Feed { return &feed{inputs: in} }); err != nil {
		return err
	}
	if err := in.finish(); err != nil {
		return err
	}
	r.report.Rows = sorter.Rows()
	if err := writeMerged(r, in.table, sorter); err != nil {
		return err
	}
	r.report.Kernel = in.table.NewBatch().Kernel(sorter.LongestBatch())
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

func writeMerged(r *rank, s *table.Table, sorter *runs.Sorter) (err error) {
	r.Progress.Set("merging", 0, 0)
	count := min(sorter.Rows(), r.Limit())
	if r.OutFormat == stream.NPY {
		if count, err = sorter.Count(); err != nil {
			return err
		}
	}
	out, err := outfile.Create(r.Out, s.Encoder())
	if err != nil {
		return outfile.Explain(r.Out, err)
	}
	defer out.Discard()
	write := func(data []byte) error {
		_, err := out.Write(data)
		return outfile.Explain(r.Out, err)
	}
	printer := func(buffer *[]byte, sorted runs.Batch, n int) []byte {
		return s.Print(r.OutFormat, buffer, sorted, 0, n)
	}
	if err := write(s.Heading(r.OutFormat, count)); err != nil {
		return err
	}
	err = sorter.Write(printer, func(data []byte, rows int) error {
		r.report.Written += int64(rows)
		r.Progress.Set("writing", r.report.Written, count)
		return write(data)
	})
	if err == nil {
		err = s.WriteTrailer(true, write)
	}
	if err != nil {
		return err
	}
	r.Progress.Set("flushing", 0, 0)
	if err = out.Close(); err == nil {
		err = out.Commit()
	}
	return outfile.Explain(r.Out, err)
}
