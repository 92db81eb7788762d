package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// inputs are those of a job, one after another. Only one is open at a time.
type inputs struct {
	rank   *rank
	table  *table.Table
	format stream.Format // of the first

	opened int
	file   *stream.Input // nil once none is left
	source table.Source
}

// start opens the first input, and settles the format of the output.
func (in *inputs) start() error {
	r := in.rank
	r.Progress.Set("reading", 0, 0)
	for _, path := range r.In[1:] { // a name that is mistyped should not wait for its turn
		if _, err := os.Stat(path); err != nil && path != stream.Stdio {
			return fmt.Errorf("reading %q: %w", path, stream.Cause(err))
		}
	}
	if err := in.openNext(); err != nil {
		return err
	}
	if r.KeepFormat && !in.format.IsText() {
		r.OutFormat = cmp.Or(r.OutFormat, in.format)
	}
	r.OutFormat = cmp.Or(r.OutFormat, stream.Text)
	return outfile.Explain(r.Out, in.table.CheckOutput(r.OutFormat))
}

func (in *inputs) openNext() (err error) {
	in.close()
	if in.opened == len(in.rank.In) {
		return io.EOF
	}
	if in.file, err = in.rank.recorder.open(in.opened, in.rank.In[in.opened], in.rank.InFormat); err != nil {
		return err
	}
	in.format = cmp.Or(in.format, in.file.Format)
	if in.file.Format.IsText() != in.format.IsText() {
		return in.file.Explain(fmt.Errorf("its format is %s, but that of the first input is %s", in.file.Format, in.format))
	}
	in.source, err = in.table.Open(in.file, in.opened)
	in.opened++
	if !in.table.MayReadAgain() {
		in.rank.recorder.stopFor(errNotNeeded)
	}
	return err
}

// finish checks what can be known only once all is parsed.
func (in *inputs) finish() error {
	if err := in.table.Finish(); err != nil {
		return err
	}
	return outfile.Explain(in.rank.Out, in.table.CheckOutput(in.rank.OutFormat))
}

func (in *inputs) close() {
	if in.file != nil {
		in.file.Close()
		in.file = nil
	}
}

// A feed is a [runs.Feed] from the inputs.
type feed struct {
	inputs *inputs
	chunk  stream.Chunk
	source table.Source // of the chunk
}

func (f *feed) Cut(weight int) error {
	for in := f.inputs; in.file != nil; {
		if err := in.source.Cut(&f.chunk, weight); !errors.Is(err, io.EOF) {
			f.source = in.source
			in.rank.Progress.Set("reading", min(in.file.Done(), in.file.Size), in.file.Size)
			return err
		}
		if err := in.openNext(); err != nil {
			return err
		}
	}
	return io.EOF
}

func (f *feed) Parse(empty runs.Batch) (runs.Batch, error) { return f.source.Parse(&f.chunk, empty) }
