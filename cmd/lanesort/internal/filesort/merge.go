package filesort

import (
	"errors"
	"io"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

const (
	// An open input holds its first and last rows, and what it has parsed.
	openInputMemory = 1 << 20
	// maxOpenInputs is well under the usual limit on a process's open files.
	maxOpenInputs = 200
)

// mergeInputs merges inputs that are each sorted, on one rank. If it can open all at once,
// their rows go straight to the output.
func mergeInputs(r *rank, in *inputs) error {
	if err := in.start(); err != nil {
		return err
	}
	first := in.table
	if first.IsSettled() {
		r.recorder.stopFor(errNotNeeded)
	} else {
		// The order depends on types that only all the rows can tell.
		if err := checkInputs(r, in); err != nil {
			return err
		}
		in = &inputs{rank: r, table: first.Again()}
		defer in.table.Close()
		defer in.close()
		if err := in.start(); err != nil {
			return err
		}
	}

	resources := r.Resources
	resources.Memory = in.memory() / 2 // the open inputs have the rest
	sorter := runs.New(r.Order, resources, in.table.NewBatch)
	defer sorter.Close()
	var g group
	defer g.close()
	for isFirst := true; in.file != nil; isFirst = false {
		g = group{} // the last has been read to its end, which closed its files
		if err := g.open(in, resources.Memory); err != nil {
			return err
		}
		if count, isCounted := g.count(r); isFirst && in.file == nil && (isCounted || r.OutFormat != stream.NPY) {
			return writeMerged(r, first, in, sorter, g.feeds, count)
		}
		if err := sorter.ReadMerged(g.feeds); err != nil {
			return err
		}
	}
	if err := in.finish(); err != nil {
		return err
	}
	return writeRuns(r, first, sorter)
}

func writeMerged(r *rank, t *table.Table, in *inputs, sorter *runs.Sorter, feeds []runs.SortedFeed, count int64) error {
	rows := r.printed(t, count, func(printer runs.Printer, write runs.Writer) error {
		if err := sorter.Merge(feeds, printer, write); err != nil {
			return err
		}
		return in.finish()
	})
	if err := writeOutput(r, t, count, rows); err != nil {
		return err
	}
	return r.reportOn(t, sorter)
}

// A group is some inputs that are open at once.
type group struct {
	members []*inputs // of one file each
	feeds   []runs.SortedFeed
}

// open takes the next inputs, as many as some memory can hold open, and at least one.
func (g *group) open(in *inputs, memory int64) error {
	for in.file != nil && (len(g.members) == 0 || memory > 0 && len(g.members) < maxOpenInputs) {
		member := *in
		member.isMerged, member.opened = true, len(in.rank.In) // so that it ends with its own file
		g.members, g.feeds = append(g.members, &member), append(g.feeds, &feed{inputs: &member})
		memory -= openInputMemory + in.file.Window
		in.file = nil
		if err := in.openNext(); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// count returns the rows that come out, if they are known before they are read.
func (g *group) count(r *rank) (count int64, isKnown bool) {
	for _, member := range g.members {
		rows, rowBytes := member.source.Left()
		if rowBytes == 0 || r.Unique {
			return 0, false
		}
		count += rows
	}
	return min(count, r.Limit()), true
}

func (g *group) close() {
	for _, member := range g.members {
		member.close()
	}
}
