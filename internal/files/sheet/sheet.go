// Package sheet finds the rows of a text, and their cells: what stands above the data,
// what below, and what parts the cells. A file of numbers, or of lines, is a sheet of
// one column.
package sheet

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Shape is what the rows of a text are taken for.
type Shape int

// The shapes.
const (
	Numbers Shape = iota // one plain number each
	Lines                // any bytes; nothing about them is guessed
	Table                // cells, or a JSON value
)

// A Header says whether the first row of a text names its columns.
type Header int

// The choices.
const (
	GuessHeader Header = iota
	WithHeader
	NoHeader
)

// Missing says what becomes of missing values. The zero Missing is the default of the shape.
type Missing string

// The choices, by their names on the command line.
const (
	AsNaN Missing = "nan"
	Skip  Missing = "skip"
)

// Blanks is the delimiter that stands for any run of spaces and tabs. It is not ASCII.
const Blanks = 0x80

// Options are what the user has said of a text.
type Options struct {
	Header        Header
	HeaderRows    int // if it is not 0, the heading has just so many rows
	FooterRows    int
	HasFooterRows bool
	Delimiter     byte // 0 to recognise it
	DecimalComma  bool
	Missing       Missing
}

// CheckBinary refuses options that say how to read text.
func (o Options) CheckBinary() error {
	if o != (Options{}) {
		return errors.New("it is binary, and --header, --no-header, --header-rows, --footer-rows, --delimiter, --decimal-comma and --missing are for text")
	}
	return nil
}

// A Reader opens the inputs of one sort, which must be alike.
type Reader struct {
	Options
	Shape   Shape
	Columns []string // the names or numbers of those that are wanted
	MaxRow  int
	// SpansLines has the quoted cells of a TSV go on over line ends, as [ErrSpansLines] asks.
	SpansLines bool

	// First is the first input that has any rows, or else the last.
	First *Sheet
	// Titles are the lines above the header of each input that has some.
	Titles [][]stream.Place
}

// A Sheet is an input whose heading has been read.
type Sheet struct {
	*stream.Cutter
	heading
	IsJSON  bool
	Width   int // the number of columns, or 0 if there is no row
	HasBOM  bool
	LineEnd string // for a row that has none

	reader    *Reader
	firstLine int64 // below the heading
}

// tailBytes hold a footer, and enough rows to tell a total from a label that recurs.
const tailBytes = 64 << 10

// Open reads the heading of an input, which has the given number.
func (r *Reader) Open(in *stream.Input, number int) (s *Sheet, err error) {
	s = &Sheet{Cutter: stream.NewCutter(in, number, r.MaxRow), reader: r}
	if r.Shape == Numbers {
		s.Advice = ": want one number a line, or a name that ends in .npy or .bin"
	}
	if r.Shape == Table || r.FooterRows > 0 {
		s.Tail = tailBytes
	}
	if r.Shape != Lines {
		if s.HasBOM, err = s.Decode(); err != nil {
			return nil, err
		}
	}
	head, err := s.Head()
	if err != nil {
		return nil, err
	}
	m, err := s.findSyntax(in, s.withoutLastLF(head))
	if err != nil {
		return nil, in.Explain(err)
	}
	if err := s.readHeading(m, head.Origin); err != nil {
		return nil, err
	}
	if r.First == nil || r.First.Width == 0 {
		r.First = s
	} else if s.Width > 0 {
		err = r.First.join(s)
	}
	return s, in.Explain(err)
}

// findSyntax settles how rows part into cells, and returns the first of them.
func (s *Sheet) findSyntax(in *stream.Input, head []byte) (m *sample, err error) {
	r := s.reader
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte{s.EOL})
	looksLikeJSON := r.Delimiter == 0 && r.Header == GuessHeader && bytes.HasPrefix(firstLine, []byte("{")) && json.Valid(firstLine)
	s.IsJSON = r.Shape == Table && (in.Format == stream.JSONL || looksLikeJSON)
	switch {
	case r.Shape == Table && bytes.IndexByte(firstLine, 0) >= 0: // as in UTF-16, and at the start of most binary formats
		return nil, errors.New(stream.NotText)
	case s.IsJSON && (r.Delimiter != 0 || r.Header == WithHeader):
		return nil, errors.New("it is JSON Lines, which has no delimiter and no header")
	case r.Shape == Table && !s.IsJSON:
		m = r.bestSample(s.EOL, head)
	default:
		m = r.newSample(s.Syntax, head)
	}
	s.Syntax, s.Width, s.LineEnd = m.Syntax, m.width, string(s.EOL)
	if r.Shape == Table && len(m.rows) > 0 && bytes.HasSuffix(head[:m.rows[0].end], []byte("\r\n")) {
		s.LineEnd = "\r\n" // that of the first row; those inside its cells may be others
	}
	return m, nil
}

// withoutLastLF returns the text of a chunk, less the LF that may follow rows that end in CR.
func (s *Sheet) withoutLastLF(c *stream.Chunk) []byte {
	if c.IsLast && s.EOL == '\r' {
		return bytes.TrimRight(c.Data, "\n")
	}
	return c.Data
}

// WithLineEnd returns a row, or a copy with the line end that it lacks.
func (s *Sheet) WithLineEnd(row []byte) []byte {
	if len(row) == 0 || row[len(row)-1] == s.EOL {
		return row
	}
	if s.reader.Shape != Lines {
		row = bytes.TrimSuffix(row, []byte("\r"))
	}
	return slices.Concat(row, []byte(s.LineEnd))
}
