package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/runs"
)

// inputs are those of a job, one after another. Only one is open at a time.
type inputs struct {
	rank   *rank
	table  *table.Table
	format stream.Format // of the first

	opened int
	file   *stream.Input // nil once none is left
	source table.Source
	window int64 // the memory that is set aside for zstd

	isMerged bool // these are one input of a merge, which shows its own progress
}

// start opens the first input, and settles the format of the output.
func (in *inputs) start() error {
	r := in.rank
	r.Progress.Set("reading", 0, 0)
	for _, path := range r.In[1:] { // a name that is mistyped should not wait for its turn
		if _, err := os.Stat(path); err != nil && path != stream.Stdio {
			return fmt.Errorf("reading %q: %w", path, atomicfile.Cause(err))
		}
	}
	if err := in.openNext(); err != nil {
		return err
	}
	if err := in.reserveWindow(); err != nil {
		return err
	}
	if r.KeepFormat && !in.format.IsText() && r.Record == 0 {
		r.OutFormat = cmp.Or(r.OutFormat, in.format)
	}
	r.OutFormat = cmp.Or(r.OutFormat, stream.Text)
	return in.checkOutput()
}

func (in *inputs) checkOutput() error {
	if in.rank.Task == Check {
		return nil
	}
	return outfile.Explain(in.rank.Out, in.table.CheckOutput(in.rank.OutFormat))
}

// options bound the window of zstd. That of a first frame may take most of the memory, since
// it can be seen beforehand. That of a later one gets what has been set aside.
func (in *inputs) options(canBeSeen bool) stream.Options {
	const usual = 8 << 20 // the most that zstd takes without --long or --ultra
	memory := in.rank.Memory
	limits := stream.WindowLimits{First: max(memory-2*MinMemory, usual), Later: max(memory/8, usual, in.window)}
	if !canBeSeen {
		limits.First = limits.Later
	}
	return stream.Options{Format: in.rank.InFormat, Windows: limits}
}

// reserveWindow sets aside the memory that zstd may need for any of the inputs, once the first is open.
func (in *inputs) reserveWindow() error {
	in.window = in.file.Window
	for _, path := range in.rank.In[1:] {
		if stream.IsPipe(path) {
			in.window = in.options(false).Windows.Later
		} else if stream.CompressionOf(path) == stream.Zstd {
			file, err := stream.Open(path, in.options(true))
			if err != nil {
				return err
			}
			file.Close()
			in.window = max(in.window, file.Window)
		}
	}
	return nil
}

// memory returns what the inputs leave for the sort. Where that is very little, the
// program's own allowance covers the rest.
func (in *inputs) memory() int64 {
	all := in.rank.Memory
	left := all - in.window - in.rank.recorder.memory()
	return max(left, min(all, MinMemory))
}

func (in *inputs) newSorter() *runs.Sorter {
	resources := in.rank.Resources
	resources.Memory = in.memory()
	return runs.New(in.rank.Order, resources, in.table.NewBatch)
}

func (in *inputs) openNext() (err error) {
	r := in.rank
	in.close()
	if in.opened == len(r.In) {
		return io.EOF
	}
	if in.file, err = r.recorder.open(in.opened, r.In[in.opened], in.options(in.opened == 0)); err != nil {
		return err
	}
	in.format = cmp.Or(in.format, in.file.Format)
	if in.file.Format.IsText() != in.format.IsText() {
		return in.file.Explain(fmt.Errorf("its format is %s, but that of the first input is %s", in.file.Format, in.format))
	}
	in.source, err = in.table.Open(in.file, in.opened)
	in.opened++
	if r.Task != Merge && !in.table.MayReadAgain() { // a merge decides that by itself
		r.recorder.stopFor(errNotNeeded)
	}
	return err
}

// finish checks what can be known only once all is parsed.
func (in *inputs) finish() error {
	if err := in.table.Finish(); err != nil {
		return err
	}
	return in.checkOutput()
}

func (in *inputs) close() {
	if in.file != nil {
		in.file.Close()
		in.file = nil
	}
}

// A feed is a [runs.SortedFeed] from the inputs.
type feed struct {
	inputs *inputs
	chunk  stream.Chunk
	source table.Source // of the chunk
	input  int          // its number
	batch  runs.Batch
}

func (in *inputs) newFeed() runs.Feed { return &feed{inputs: in} }

func (f *feed) Cut(weight int) (isOversized bool, err error) {
	for in := f.inputs; in.file != nil; {
		if err := in.source.Cut(&f.chunk, weight); !errors.Is(err, io.EOF) {
			f.source, f.input = in.source, in.opened-1
			if !in.isMerged {
				in.rank.Progress.Set("reading", min(in.file.Done(), in.file.Size), in.file.Size)
			}
			return runs.IsOversized(len(f.chunk.Data), weight), err
		}
		if err := in.openNext(); err != nil {
			f.chunk, f.batch = stream.Chunk{}, nil // a merge keeps its feeds to the end
			return false, err
		}
	}
	return false, io.EOF
}

func (f *feed) Parse() (_ runs.Batch, err error) {
	f.batch, err = f.source.Parse(&f.chunk, f.batch)
	return f.batch, err
}

func (f *feed) OutOfOrder(row int) error {
	if r := f.inputs.rank; r.Task == Check && r.Unique {
		return f.source.FailAt(&f.chunk, row, errors.New("is out of order, or a repeat"))
	}
	return f.source.FailAt(&f.chunk, row, errors.New("is out of order"))
}
