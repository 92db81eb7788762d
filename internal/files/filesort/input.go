package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// inputs are those of a job, one after another. Only one is open at a time.
type inputs[B, S any] struct {
	rank    *rank
	subject subject[B, S]
	format  stream.Format // of the first

	opened int
	file   *stream.Input // nil once none is left
	source stream.Source[B]
}

// start opens the first input, and settles the format of the output.
func (in *inputs[B, S]) start() error {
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
	if r.KeepFormat {
		r.OutFormat = cmp.Or(r.OutFormat, in.format)
	}
	r.OutFormat = cmp.Or(r.OutFormat, stream.Text)
	if r.Positions {
		return nil
	}
	return stream.ExplainOutput(r.Out, in.subject.CheckOutput(r.OutFormat))
}

func (in *inputs[B, S]) openNext() (err error) {
	in.close()
	if in.opened == len(in.rank.In) {
		return io.EOF
	}
	if in.file, err = stream.Open(in.rank.In[in.opened], in.rank.InFormat); err != nil {
		return err
	}
	in.format = cmp.Or(in.format, in.file.Format)
	if (in.file.Format == stream.Text) != (in.format == stream.Text) {
		return in.file.Explain(fmt.Errorf("its format is %s, but that of the first input is %s", in.file.Format, in.format))
	}
	in.source, err = in.subject.Open(in.file, in.opened)
	in.opened++
	return err
}

func (in *inputs[B, S]) close() {
	if in.file != nil {
		in.file.Close()
		in.file = nil
	}
}

// A feed is a [runs.Feed] from the inputs.
type feed[B, S any] struct {
	inputs *inputs[B, S]
	chunk  stream.Chunk
	source stream.Source[B] // of the chunk
}

func (f *feed[B, S]) Cut(weight int) error {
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

func (f *feed[B, S]) Parse(batch B) error { return f.source.Parse(&f.chunk, batch) }
