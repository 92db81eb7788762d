package keyfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Layout describes the keys in a file. It can be sent between ranks.
type Layout struct {
	Type Type
	Len  int64
}

// A File is a file of keys, any range of which can be read.
type File struct {
	Layout
	// Note tells the user of lines that were skipped. It is empty if none were.
	Note string

	in    *stream.Input
	array *array // if the keys are still on disk
	keys  *Keys  // otherwise
}

// Open opens the file at path and checks that it holds what its format promises. It
// reads text, pipes and compressed files whole, and rounds numbers that no type holds.
func Open(path string, opts Options) (*File, error) {
	in, err := stream.Open(path, stream.Options{})
	if err != nil {
		return nil, err
	}
	opts.rounds = true
	f := &File{in: in}
	if err := f.inspect(New(opts, sheet.Options{})); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) inspect(numbers *Numbers) error {
	source, err := numbers.Open(f.in, 0)
	if err != nil {
		return err
	}
	if a, isBinary := source.(*array); isBinary && f.in.Plain {
		f.array, f.Layout = a, Layout{heldAs(a.dtype), a.Rows}
		return nil
	}
	const chunkMemory = 4 << 20 // any size would do
	var batches []*Keys
	for chunk := new(stream.Chunk); ; {
		if err := source.Cut(chunk, chunkMemory); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		batches = append(batches, numbers.NewBatch())
		if err := source.Parse(chunk, batches[len(batches)-1]); err != nil {
			return err
		}
	}
	if err := numbers.Finish(); err != nil {
		return err
	}
	f.keys = numbers.NewBatch()
	for _, batch := range batches {
		f.keys.Append(batch, 0, batch.Len())
	}
	f.Layout, f.Note = Layout{f.keys.Type, int64(f.keys.Len())}, strings.Join(numbers.Notes(), "; ")
	return nil
}

// Close closes the file. Keys that were read from it stay valid.
func (f *File) Close() error {
	f.keys = nil
	f.in.Close()
	return nil
}

// Read returns n keys of f, from position start. K must match f.Type. The result may be
// f's own memory and not a copy.
func Read[K order.Key](f *File, start, n int64) ([]K, error) {
	if TypeOf[K]() != f.Type || start < 0 || n < 0 || n > f.Len-start {
		panic(fmt.Sprintf("keyfile: Read of %d %v at %d from a file of %d %v", n, TypeOf[K](), start, f.Len, f.Type))
	}
	if f.array == nil {
		return slices.Clip(raw.Slice[K](f.keys.data)[start : start+n]), nil
	}
	if n > math.MaxInt/int64(f.Type.Size()) {
		return nil, f.in.Explain(fmt.Errorf("%d keys are more than a %d-bit process can hold", n, strconv.IntSize))
	}
	data := make([]byte, int(n)*f.array.RowBytes)
	if err := f.array.ReadAt(data, start); err != nil {
		return nil, f.in.Explain(err)
	}
	data, _ = f.array.decode(data, nil)
	return raw.Slice[K](data), nil
}
