package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/internal/files/atomicfile"
)

// An Output is a file that changes only at Commit, or else a pipe or a device.
type Output struct {
	io.Writer
	draft  *atomicfile.File
	layers []io.Closer // from the file outwards
}

// Probe finds an output that cannot be written, before any work is done.
func Probe(path string) error {
	if path == Stdio {
		return nil
	}
	draft, err := atomicfile.Create(path)
	if err == nil {
		draft.Discard()
	} else if errors.Is(err, atomicfile.ErrStream) {
		return nil
	}
	return err
}

// Create opens an output, which is compressed if its name says so. Text is turned from
// UTF-8 into the encoding, unless that is nil. The caller must call Discard in the end.
func Create(path string, text encoding.Encoding) (*Output, error) {
	out := new(Output)
	if err := out.open(path); err != nil {
		return nil, err
	}
	switch _, compression := splitName(path); compression {
	case gzipSuffix:
		out.add(gzip.NewWriter(out.Writer))
	case zstdSuffix:
		encoder, err := zstd.NewWriter(out.Writer, zstd.WithZeroFrames(true), zstd.WithWindowSize(zstdWindow))
		if err != nil {
			out.Discard()
			return nil, err
		}
		out.add(encoder)
	}
	if text != nil {
		out.add(transform.NewWriter(out.Writer, text.NewEncoder()))
	}
	return out, nil
}

// zstdWindow is short to save memory: sorted rows are most like their neighbours.
const zstdWindow = 1 << 20

func (out *Output) add(layer io.WriteCloser) {
	out.Writer, out.layers = layer, append(out.layers, layer)
}

func (out *Output) open(path string) (err error) {
	if path == Stdio {
		out.Writer = os.Stdout
		return nil
	}
	out.draft, err = atomicfile.Create(path)
	switch {
	case err == nil:
		out.add(out.draft)
		return nil
	case !errors.Is(err, atomicfile.ErrStream):
		return err
	case sameFile(path, os.Stdout):
		// Opening it again would not move the offset that the shell shares with us.
		out.Writer = os.Stdout
		return nil
	}
	device, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		out.add(device)
	}
	return err
}

// Plain returns the file on disk, if bytes reach it as they are written.
func (out *Output) Plain() *atomicfile.File {
	if len(out.layers) > 1 {
		return nil
	}
	return out.draft
}

// Close ends the writing.
func (out *Output) Close() (err error) {
	for _, layer := range slices.Backward(out.layers) {
		err = cmp.Or(err, layer.Close())
	}
	return err
}

// Commit puts a closed output in place.
func (out *Output) Commit() error {
	if out.draft == nil {
		return nil
	}
	return out.draft.Commit()
}

// Discard drops whatever has not been committed.
func (out *Output) Discard() {
	if out.draft != nil {
		out.draft.Discard()
	}
}

// ExplainOutput adds the name of an output to an error, unless that is nil.
func ExplainOutput(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case path == Stdio:
		return fmt.Errorf("writing standard output: %w", Cause(err))
	default:
		return fmt.Errorf("writing %q: %w", path, Cause(err))
	}
}

// Replaces reports whether writing an output would replace one of the inputs.
func Replaces(out string, inputs []string) bool {
	target, err := os.Stat(out)
	if out == Stdio || err != nil || !target.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc(inputs, func(in string) bool {
		if in == Stdio {
			return sameFile(out, os.Stdin)
		}
		source, _ := os.Stat(in)
		return os.SameFile(source, target)
	})
}

func sameFile(path string, f *os.File) bool {
	named, _ := os.Stat(path)
	open, _ := f.Stat()
	return os.SameFile(named, open)
}
