package outfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// BGZF, which the SAM specification defines, is gzip in members of at most 64 KiB. Each
// gives its own size in an extra field, and the last is a fixed one that holds nothing.
const (
	bgzfBlock  = 0xff00 // bytes of input, which fit in a member even if they do not compress
	bgzfField  = "BC\x02\x00\x00\x00"
	bgzfSizeAt = 16 // the offset of that field's value
	bgzfEnd    = "\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00\x1b\x00\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

type bgzfWriter struct {
	out             io.Writer
	pending, member bytes.Buffer
	compressor      *gzip.Writer
}

func (w *bgzfWriter) Write(data []byte) (int, error) {
	w.pending.Write(data)
	return len(data), w.flushDownTo(bgzfBlock)
}

func (w *bgzfWriter) Close() error {
	if err := w.flushDownTo(0); err != nil {
		return err
	}
	_, err := io.WriteString(w.out, bgzfEnd)
	return err
}

func (w *bgzfWriter) flushDownTo(left int) (err error) {
	for w.pending.Len() > left && err == nil {
		w.compressor.Reset(&w.member)
		w.compressor.Extra = []byte(bgzfField)
		_, err = w.compressor.Write(w.pending.Next(bgzfBlock))
		if err = errors.Join(err, w.compressor.Close()); err == nil {
			binary.LittleEndian.PutUint16(w.member.Bytes()[bgzfSizeAt:], uint16(w.member.Len()-1))
			_, err = w.member.WriteTo(w.out)
		}
	}
	return err
}
