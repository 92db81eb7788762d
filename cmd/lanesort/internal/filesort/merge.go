package filesort

import (
	"errors"
	"io"
	"slices"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

// openInputMemory is for what an open input has parsed, and the last rows that it holds back.
const openInputMemory = 512 << 10

// mergeSorts reports whether a merge must sort its inputs once it has checked them. Without
// repeats, the spellings of a value come out in an order that a sorted input need not have.
func (r *rank) mergeSorts() bool {
	return r.Task == Merge && r.Unique && r.Record == 0 && slices.ContainsFunc(r.By, table.Key.HasSpellings)
}

// mergeInputs merges inputs that are each sorted, on one rank.
func mergeInputs(r *rank, in *inputs) error {
	if err := in.start(); err != nil {
		return err
	}
	if in.table.IsSettled() && !r.HasTop && !r.mergeSorts() {
		r.recorder.stopFor(errNotNeeded)
		return mergeSettled(r, in.table, in, in.finish)
	}
	// Only all the rows can tell their types, or that none of the top is out of its place.
	if err := checkInputs(r, in); err != nil {
		return err
	}
	again := &inputs{rank: r, table: in.table.Again(r.Order)}
	defer again.table.Close()
	defer again.close()
	if r.mergeSorts() {
		return sortInputs(r, again)
	}
	if err := again.start(); err != nil {
		return err
	}
	return mergeSettled(r, in.table, again, func() error { return nil })
}

// mergeSettled merges inputs that have been started, and then calls finish. The output goes
// by the first table that read them. If all can be open at once, their rows go straight there.
func mergeSettled(r *rank, first *table.Table, in *inputs, finish func() error) error {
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
			return writeMerged(r, first, sorter, g.feeds, count, finish)
		}
		if err := sorter.ReadMerged(g.feeds); err != nil {
			return err
		}
	}
	if err := finish(); err != nil {
		return err
	}
	return writeRuns(r, first, sorter)
}

func writeMerged(r *rank, t *table.Table, sorter *runs.Sorter, feeds []runs.SortedFeed, count int64, finish func() error) error {
	rows := r.printed(t, count, func(printer runs.Printer, write runs.Writer) error {
		if err := sorter.Merge(feeds, printer, write); err != nil {
			return err
		}
		return finish()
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
	most := budget.Files()
	for in.file != nil && (len(g.members) == 0 || memory > 0 && len(g.members) < most) {
		member := *in
		member.isMerged, member.opened = true, len(in.rank.In) // so that it ends with its own file
		g.members, g.feeds = append(g.members, &member), append(g.feeds, &feed{inputs: &member})
		memory -= openInputMemory + 2*int64(in.source.Held()) + in.file.Window // the first rows are copied once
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
