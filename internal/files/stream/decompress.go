package stream

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// The first bytes of the compressed formats, by which a pipe is known.
const (
	gzipMagic = "\x1f\x8b\x08"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// A skippable frame of zstd starts with a byte from 0x50 to 0x5f, and then these.
	skippableMagic = "\x2a\x4d\x18"
)

// pipedCompression returns the compression that the first bytes of the input show.
func (in *Input) pipedCompression() Compression {
	start, _ := in.Peek(len(zstdMagic))
	isSkippable := len(start) > 0 && start[0]>>4 == 5 && string(start[1:]) == skippableMagic
	switch {
	case in.startsWith(gzipMagic):
		return Gzip
	case in.startsWith(zstdMagic), isSkippable:
		return Zstd
	default:
		return ""
	}
}

func (in *Input) decompress(compression Compression) error {
	if _, err := in.Peek(len(zstdMagic)); err != nil { // neither format has a shorter file
		return noEOF(err)
	}
	if compression == Zstd {
		return in.decompressZstd()
	}
	members := &gzipMembers{file: in.Reader}
	in.Reader = bufio.NewReader(members)
	return members.start()
}

// gzipMembers reads the members of a gzip file end to end. Package gzip would take a
// member that is cut inside its name for the end, and refuse the zeros that pad a tape's block.
type gzipMembers struct {
	file   *bufio.Reader
	member gzip.Reader
	err    error
}

func (g *gzipMembers) start() error {
	err := g.member.Reset(g.file)
	g.member.Multistream(false)
	return noEOF(err)
}

func (g *gzipMembers) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		if n, g.err = g.member.Read(p); errors.Is(g.err, io.EOF) {
			g.err = g.startNext()
		}
	}
	return n, g.err
}

// startNext returns io.EOF if only zeros are left.
func (g *gzipMembers) startNext() error {
	for {
		if b, err := g.file.ReadByte(); err != nil {
			return err
		} else if b != 0 {
			_ = g.file.UnreadByte() // cannot fail after ReadByte
			return g.start()
		}
	}
}

func noEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
