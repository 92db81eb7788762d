package stream

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// The first bytes of some formats, by which a pipe is known.
const (
	NPYMagic  = "\x93NUMPY"
	gzipMagic = "\x1f\x8b\x08"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// An Input is a file or a pipe, which reads as it is once decompressed.
type Input struct {
	*bufio.Reader
	Name   string // for messages
	Format Format
	// Plain reports that the bytes read are those of a file on disk, so that any
	// process can read a part with ReadAt.
	Plain bool
	Size  int64 // on disk, or 0 for a pipe
	// Encoding is the one that Decode found, or nil if the text is read as it stands.
	Encoding encoding.Encoding

	file *os.File
	done int64
	zstd *zstd.Decoder
}

// Open opens an input. Unless a format is given, its name decides that. A pipe may also
// be known by its first bytes.
func Open(path string, format Format) (*Input, error) {
	in := &Input{Name: "standard input", Format: format, file: os.Stdin}
	if path != Stdio {
		var err error
		in.Name = strconv.Quote(path)
		if in.file, err = os.Open(path); err != nil {
			return nil, in.Explain(err)
		}
	}
	if err := in.inspect(path); err != nil {
		in.Close()
		return nil, in.Explain(err)
	}
	return in, nil
}

func (in *Input) inspect(path string) error {
	info, err := in.file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.New("it is a directory")
	}
	in.Plain = info.Mode().IsRegular() && path != Stdio && info.Size() > 0
	if in.Plain {
		in.Size = info.Size()
	}
	if in.Format == "" {
		if in.Format, err = FormatOf(path); err != nil {
			return err
		}
	}
	in.Reader = bufio.NewReader(counter{in.file, &in.done})
	_, compression := splitName(path)
	isPipe := path == Stdio || !info.Mode().IsRegular()
	if err := in.decompress(compression, isPipe); err != nil {
		return err
	}
	if in.Format == "" && isPipe && in.startsWith(NPYMagic) {
		in.Format = NPY
	}
	in.Format = cmp.Or(in.Format, Text)
	return nil
}

func (in *Input) decompress(suffix string, isPipe bool) (err error) {
	var plain io.Reader
	unnamed := isPipe && suffix == "" && in.Format != Raw // whose keys may start with any bytes
	switch {
	case suffix == gzipSuffix, unnamed && in.startsWith(gzipMagic):
		plain, err = gzip.NewReader(in.Reader)
	case suffix == zstdSuffix, unnamed && in.startsWith(zstdMagic):
		in.zstd, err = zstd.NewReader(in.Reader)
		plain = in.zstd
	default:
		return nil
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	in.Reader, in.Plain = bufio.NewReader(plain), false
	return err
}

// startsWith leaves an error for the next read to meet again.
func (in *Input) startsWith(magic string) bool {
	start, _ := in.Peek(len(magic))
	return strings.HasPrefix(string(start), magic)
}

// Decode makes UTF-16 with a byte-order mark read as UTF-8, the mark included.
func (in *Input) Decode() {
	switch {
	case in.startsWith("\xff\xfe"):
		in.Encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case in.startsWith("\xfe\xff"):
		in.Encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return
	}
	in.Reader, in.Plain = bufio.NewReader(in.Encoding.NewDecoder().Reader(in.Reader)), false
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

// Done returns how many of the Size bytes have been read.
func (in *Input) Done() int64 { return in.done }

// Close closes the input, unless it is the standard one.
func (in *Input) Close() {
	if in.zstd != nil {
		in.zstd.Close()
	}
	if in.file != os.Stdin {
		in.file.Close()
	}
}

// Explain adds the name of the input to an error, unless that is nil.
func (in *Input) Explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reading %s: %w", in.Name, Cause(err))
}

// Cause returns an error without the path that the system put in it, which is unquoted
// and may be that of a temporary file.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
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

// CanReread reports whether inputs are all files on disk.
func CanReread(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return path == Stdio || err != nil || !info.Mode().IsRegular()
	})
}
