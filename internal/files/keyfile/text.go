package keyfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine   = 64 << 10
	maxTitles = 100 // more lines than this without a number are not a heading
)

// loadText parses the whole file, whose size is given for reports of progress.
func (f *File) loadText(t Type, size int64) error {
	counted := &progressReader{Reader: f.file, total: size, report: f.progress}
	lines := bufio.NewScanner(transform.NewReader(counted, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, maxLine), maxLine)
	lines.Split(scanLines)

	keys := newColumn(t)
	var titles []place
	var line int64
	for lines.Scan() {
		line++
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		err := keys.add(text, line)
		if errors.Is(err, errNotNumber) && len(keys.data) == 0 && isTitle(text) {
			if titles = append(titles, place{line, string(text)}); len(titles) <= maxTitles {
				continue
			}
			return fmt.Errorf("%w, nor are the next %d lines", titles[0].fail(errNotNumber), maxTitles)
		}
		if errors.Is(err, errNotNumber) {
			return fmt.Errorf("%w%s", err, advice(text, len(keys.data) == 0))
		}
		if err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than %d KiB: want one number a line, or a name that ends in .npy or .bin", line+1, maxLine>>10)
	case err != nil:
		return err
	case len(titles) > 0 && len(keys.data) == 0:
		return fmt.Errorf("%w, and no number follows", titles[0].fail(errNotNumber))
	case len(titles) == 1:
		f.Note = fmt.Sprintf("%s: skipped line %d, %s, as a title", f.name, titles[0].line, quote(titles[0].text))
	case len(titles) > 1:
		f.Note = fmt.Sprintf("%s: skipped %d lines above the first number, from %s to %s",
			f.name, len(titles), quote(titles[0].text), quote(titles[len(titles)-1].text))
	}
	f.Type, f.data = keys.typ, keys.data
	f.Len = int64(len(f.data) / f.Type.Size())
	f.toHostOrder(f.data)
	return nil
}

// scanLines is bufio.ScanLines, except that a lone CR also ends a line.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, b := range data {
		switch {
		case b > '\r':
		case b == '\r' && i+1 == len(data) && !atEOF:
			return 0, nil, nil // an LF may follow
		case b == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case b == '\r' || b == '\n':
			return i + 1, data[:i], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

var (
	controlCharacter = regexp.MustCompile(`[\x00-\x08\x0e-\x1f]`)
	missingValue     = regexp.MustCompile(`(?i)^(#?n/?a|null|none|#[a-z/0]+[!?])$`)
	digitFirst       = regexp.MustCompile(`^[^\pL#]*\pN`)
	twoWords         = regexp.MustCompile(`\pL{2,}\s+\pL{2,}`)
)

// isTitle reports whether a line that is not a number is safe to skip. It is
// not if it may be a number gone wrong, such as "1,5", "$5" or "5 kg".
func isTitle(text []byte) bool {
	if controlCharacter.Match(text) || missingValue.Match(text) {
		return false
	}
	return !digitFirst.Match(text) || twoWords.Match(text)
}

// advice returns the likely way to mend a line that is not a number.
func advice(text []byte, first bool) string {
	switch {
	case controlCharacter.Match(text):
		return ": text must be UTF-8, or UTF-16 with a byte-order mark, and the name of a binary file must end in .npy or .bin"
	case missingValue.Match(text):
		return ": write a missing value as NaN"
	case bytes.ContainsAny(text, ",;"):
		return ": want one number a line, with a decimal point and no separators"
	case first:
		return ": want a plain one such as -1234.5, or # before a title"
	default:
		return ": want a plain one such as -1234.5"
	}
}

// A place is a line of text, kept for a message.
type place struct {
	line int64
	text string
}

func (p place) fail(cause error) error {
	return fmt.Errorf("line %d: %s %w", p.line, quote(p.text), cause)
}

// quote makes text from a file short and safe to print.
func quote(text string) string {
	const limit = 60
	if len(text) > limit {
		return strconv.Quote(text[:limit]) + "..."
	}
	return strconv.Quote(text)
}

type progressReader struct {
	io.Reader
	done, total int64
	report      func(done, total int64)
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.done += int64(n)
	r.report(r.done, r.total)
	return n, err
}
