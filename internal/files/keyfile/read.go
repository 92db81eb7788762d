package keyfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// readBlock is the number of bytes read between two reports of progress.
const readBlock = 8 << 20

// Options say how to read a file. The zero value is ready to use.
type Options struct {
	// Type is the type of the keys. A Raw file needs it, an NPY file must
	// agree with it, and text is parsed as it. Without it, text becomes the
	// first of int64, uint64 and float64 that keeps every integer exact.
	Type Type
	// Progress is told how many bytes have been read, and of how many. The
	// total is 0 for a pipe.
	Progress func(done, total int64)
}

// A Layout describes the keys in a file. It can be compared, and sent between
// ranks.
type Layout struct {
	Type Type
	Len  int64
	// Seekable reports that the keys are still on disk, so that any process
	// can open the file and read a part. Open reads text and pipes whole.
	Seekable bool

	offset    int64
	bigEndian bool
}

// A File is a file of keys, open for reading.
type File struct {
	Layout
	// Note tells the user of lines that were skipped. It is empty if none were.
	Note string

	name     string
	file     *os.File
	data     []byte // the keys, unless they are Seekable
	progress func(done, total int64)
}

// Open opens the file at path and checks that it holds what its format
// promises.
func Open(path string, opts Options) (*File, error) {
	f := &File{name: "standard input", file: os.Stdin, progress: opts.Progress}
	if f.progress == nil {
		f.progress = func(int64, int64) {}
	}
	if path != Stdio {
		var err error
		f.name = strconv.Quote(path)
		if f.file, err = os.Open(path); err != nil {
			return nil, f.explain(err)
		}
	}
	if err := f.inspect(FormatOf(path), opts.Type); err != nil {
		f.Close()
		return nil, f.explain(err)
	}
	return f, nil
}

// Close closes the file. Keys that were read from it stay valid.
func (f *File) Close() error {
	f.data = nil
	if f.file == os.Stdin {
		return nil
	}
	return f.file.Close()
}

func (f *File) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // it would repeat the name, unquoted
	}
	return fmt.Errorf("reading %s: %w", f.name, err)
}

func (f *File) inspect(format Format, t Type) error {
	info, err := f.file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory")
	case format == Text:
		return f.loadText(t, info.Size())
	case format == NPY:
		if f.Layout, err = readNPYHeader(f.file); err != nil {
			return err
		}
		if t.known() && t != f.Type {
			return fmt.Errorf("it holds %v, but --type says %v", f.Type, t)
		}
	case !t.known():
		return errors.New("a .bin file does not record the type of its keys: give --type")
	default:
		f.Type = t
	}

	dataBytes := info.Size() - f.offset
	if f.Seekable = info.Mode().IsRegular(); !f.Seekable {
		if f.data, err = io.ReadAll(f.file); err != nil {
			return err
		}
		dataBytes = int64(len(f.data))
		f.toHostOrder(f.data)
	}
	return f.checkLength(format, dataBytes)
}

func (f *File) checkLength(format Format, dataBytes int64) error {
	size := int64(f.Type.Size())
	present := dataBytes / size
	switch {
	case format == Raw && dataBytes%size != 0:
		return fmt.Errorf("truncated, or not %v: its %d bytes are not a multiple of %d", f.Type, dataBytes, size)
	case format == Raw:
		f.Len = present
	case present < f.Len:
		return fmt.Errorf("truncated: the header claims %d keys, but the file holds %d", f.Len, present)
	case dataBytes > f.Len*size:
		return fmt.Errorf("%d more bytes follow the %d keys that the header claims", dataBytes-f.Len*size, f.Len)
	}
	return nil
}

func (f *File) toHostOrder(data []byte) {
	if f.bigEndian != hostIsBigEndian {
		swapBytes(data, f.Type.Size())
	}
}

// Read returns n keys of f, from position start. K must match f.Type. Unless f
// is Seekable, the result is f's own memory and not a copy.
func Read[K order.Key](f *File, start, n int64) ([]K, error) {
	if TypeOf[K]() != f.Type || start < 0 || n < 0 || n > f.Len-start {
		panic(fmt.Sprintf("keyfile: Read of %d %v at %d from a file of %d %v", n, TypeOf[K](), start, f.Len, f.Type))
	}
	if !f.Seekable {
		return slices.Clip(raw.Slice[K](f.data)[start : start+n]), nil
	}
	size := int64(f.Type.Size())
	if n > math.MaxInt/size {
		return nil, f.explain(fmt.Errorf("%d keys are more than a %d-bit process can hold", n, strconv.IntSize))
	}
	keys := make([]K, n)
	var done int64
	for block := range slices.Chunk(raw.Bytes(keys), readBlock) {
		_, err := f.file.ReadAt(block, f.offset+start*size+done)
		if errors.Is(err, io.EOF) {
			err = errors.New("truncated while it was being read")
		}
		if err != nil {
			return nil, f.explain(err)
		}
		f.toHostOrder(block)
		done += int64(len(block))
		f.progress(done, n*size)
	}
	return keys, nil
}
