// Package outfile writes the result of a sort, compressed and encoded as asked.
package outfile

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

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
)

// A File is a file that changes only at Commit, or else a pipe or a device.
type File struct {
	io.Writer
	draft  *atomicfile.File
	layers []io.Closer // from the file outwards
}

// Probe finds an output that cannot be written, before any work is done.
func Probe(path string) error {
	if path == stream.Stdio {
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

// Create opens an output, which is compressed if its name says so. What is written goes
// through the encoder, unless that is nil. The caller must call Discard in the end.
func Create(path string, encoder transform.Transformer) (*File, error) {
	out := new(File)
	if err := out.open(path); err != nil {
		return nil, err
	}
	switch stream.CompressionOf(path) {
	case stream.Gzip:
		out.add(gzip.NewWriter(out.Writer))
	case stream.BGZF:
		out.add(&bgzfWriter{out: out.Writer, compressor: gzip.NewWriter(nil)})
	case stream.Zstd:
		compressor, err := zstd.NewWriter(out.Writer, zstd.WithZeroFrames(true), zstd.WithWindowSize(zstdWindow))
		if err != nil {
			out.Discard()
			return nil, err
		}
		out.add(compressor)
	}
	if encoder != nil {
		out.add(transform.NewWriter(out.Writer, encoder))
	}
	return out, nil
}

// zstdWindow is short to save memory: sorted rows are most like their neighbours.
const zstdWindow = 1 << 20

func (out *File) add(layer io.WriteCloser) {
	out.Writer, out.layers = layer, append(out.layers, layer)
}

func (out *File) open(path string) (err error) {
	if path == stream.Stdio {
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
func (out *File) Plain() *atomicfile.File {
	if len(out.layers) > 1 {
		return nil
	}
	return out.draft
}

// Close ends the writing.
func (out *File) Close() (err error) {
	for _, layer := range slices.Backward(out.layers) {
		err = cmp.Or(err, layer.Close())
	}
	return err
}

// Commit puts a closed output in place.
func (out *File) Commit() error {
	if out.draft == nil {
		return nil
	}
	return out.draft.Commit()
}

// Discard drops whatever has not been committed.
func (out *File) Discard() {
	if out.draft != nil {
		out.draft.Discard()
	}
}

// Explain adds the name of an output to an error, unless that is nil.
func Explain(path string, err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errors.New("it is UTF-16, as the first input is, and cannot hold the text of another input that is not valid UTF-8")
	}
	switch {
	case err == nil:
		return nil
	case path == stream.Stdio:
		return fmt.Errorf("writing standard output: %w", atomicfile.Cause(err))
	default:
		return fmt.Errorf("writing %q: %w", path, atomicfile.Cause(err))
	}
}

// Replaces reports whether writing an output would replace one of the inputs.
func Replaces(out string, inputs []string) bool {
	target, err := os.Stat(out)
	if out == stream.Stdio || err != nil || !target.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc(inputs, func(in string) bool {
		if in == stream.Stdio {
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
