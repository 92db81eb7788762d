package stream

import (
	"bufio"
	"encoding/binary"
	"errors"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode makes UTF-16 with a byte-order mark read as UTF-8, the mark included.
func (in *Input) decode() {
	var check wholeUTF16
	switch {
	case in.startsWith("\xff\xfe"):
		in.Encoding, check.order = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), binary.LittleEndian
	case in.startsWith("\xfe\xff"):
		in.Encoding, check.order = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), binary.BigEndian
	default:
		return
	}
	in.Reader, in.Plain = bufio.NewReader(in.Encoding.NewDecoder().Reader(transform.NewReader(in.Reader, check))), false
}

var errBrokenUTF16 = errors.New("its UTF-16 is broken: half of a character is missing")

// wholeUTF16 copies text, and refuses what the decoder would turn into U+FFFD.
type wholeUTF16 struct {
	transform.NopResetter
	order binary.ByteOrder
}

func (w wholeUTF16) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	unit := func(at int) rune { return rune(w.order.Uint16(src[at:])) }
	for read < len(src) && err == nil {
		size := 2
		if read+size <= len(src) && utf16.IsSurrogate(unit(read)) {
			size = 4
		}
		switch isCut := read+size > len(src); {
		case isCut && !atEOF:
			err = transform.ErrShortSrc
		case isCut, size == 4 && utf16.DecodeRune(unit(read), unit(read+2)) == '\ufffd':
			err = errBrokenUTF16
		case read+size > len(dst):
			err = transform.ErrShortDst
		default:
			read += size
		}
	}
	return copy(dst, src[:read]), read, err
}
