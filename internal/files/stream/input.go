package stream

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
)

// NPYMagic starts a NumPy array, and tells one in a pipe.
const NPYMagic = "\x93NUMPY"

// An Input is a file or a pipe, which reads as it is once decompressed.
type Input struct {
	*bufio.Reader
	Name   string // for messages
	Format Format
	// Plain reports that the bytes read are those of a file on disk, so that any
	// process can read a part with ReadAt.
	Plain bool
	Size  int64 // on disk, or 0 for a pipe
	// Encoding is the one that [Cutter.Decode] found, or nil if the text is read as it stands.
	Encoding encoding.Encoding
	// Window is the memory that zstd may take to decompress the input, or 0 if it is not zstd.
	Window int64

	file *os.File  // nil for a recording
	data io.Reader // its bytes, before they are decompressed
	done int64

	zstd    *zstd.Decoder
	windows WindowLimits
}

// Options say how to open an input. The zero value is ready to use.
type Options struct {
	Format   Format    // if it is not to go by the name, or by the first bytes of a pipe
	Recorder io.Writer // gets all that is read from a pipe
	Windows  WindowLimits
}

// Open opens an input.
func Open(path string, opts Options) (*Input, error) {
	in := &Input{Name: nameOf(path), Format: opts.Format, windows: opts.Windows, file: os.Stdin}
	if path != Stdio {
		var err error
		if in.file, err = os.Open(path); err != nil {
			return nil, in.Explain(err)
		}
	}
	info, err := in.file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("it is a directory")
	case IsPipe(path):
		err = in.start(path, io.TeeReader(in.file, cmp.Or(opts.Recorder, io.Discard)), true)
	default:
		in.Size, in.Plain = info.Size(), info.Size() > 0
		err = in.start(path, in.file, false)
	}
	if err != nil {
		in.Close()
		return nil, in.Explain(err)
	}
	return in, nil
}

// IsPipe reports whether an input can be read only once.
func IsPipe(path string) bool {
	info, err := os.Stat(path)
	return path == Stdio || err == nil && !info.Mode().IsRegular()
}

// Replay is like [Open], but reads the recording of a pipe.
func Replay(path string, opts Options, recording io.Reader) (*Input, error) {
	in := &Input{Name: nameOf(path), Format: opts.Format, windows: opts.Windows}
	return in, in.Explain(in.start(path, recording, true))
}

func nameOf(path string) string {
	if path == Stdio {
		return "standard input"
	}
	return strconv.Quote(path)
}

func (in *Input) start(path string, data io.Reader, isPipe bool) (err error) {
	if in.Format == "" {
		if in.Format, err = FormatOf(path); err != nil {
			return err
		}
	}
	in.data, in.Reader = data, bufio.NewReader(counter{data, &in.done})
	compression := CompressionOf(path)
	if compression == "" && isPipe && in.Format != Raw { // raw keys may start with any bytes
		compression = in.pipedCompression()
	}
	if compression != "" {
		in.Plain, err = false, in.decompress(compression)
	}
	if err == nil && in.Format == "" && isPipe && in.startsWith(NPYMagic) {
		in.Format = NPY
	}
	in.Format = cmp.Or(in.Format, Text)
	return err
}

// startsWith leaves an error for the next read to meet again.
func (in *Input) startsWith(magic string) bool {
	start, _ := in.Peek(len(magic))
	return strings.HasPrefix(string(start), magic)
}

// ReadAt fills p from a Plain input.
func (in *Input) ReadAt(p []byte, offset int64) (int, error) {
	n, err := in.file.ReadAt(p, offset)
	in.done += int64(n)
	if errors.Is(err, io.EOF) {
		err = errors.New("truncated while it was being read")
	}
	return n, err
}

// Narrow makes a Plain input read only its bytes from one offset up to another.
func (in *Input) Narrow(from, to int64) {
	in.Reader = bufio.NewReader(io.NewSectionReader(in, from, to-from))
	in.done = from
}

// Fill reads until p is full or the input ends. Unlike io.ReadFull, it tells that end
// from the io.ErrUnexpectedEOF of a compressed file that is cut short.
func (in *Input) Fill(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = in.Read(p[n:])
		n += more
	}
	return n, err
}

// Drain reads what is left of a pipe, so that its recorder has all of it.
func (in *Input) Drain() (err error) {
	if in.Size == 0 {
		_, err = io.Copy(io.Discard, in.data)
	}
	return in.Explain(err)
}

// Done returns how many of the Size bytes have been read.
func (in *Input) Done() int64 { return in.done }

// Close closes the input, unless it is the standard one.
func (in *Input) Close() {
	if in.zstd != nil {
		in.zstd.Close()
	}
	if in.file != nil && in.file != os.Stdin {
		in.file.Close()
	}
}

// Explain adds the name of the input to an error, unless that is nil.
func (in *Input) Explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reading %s: %w", in.Name, atomicfile.Cause(err))
}

// A counter adds up the bytes that are read.
type counter struct {
	io.Reader
	bytes *int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.bytes += int64(n)
	return n, err
}
