package rowfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// TableOptions say how to read tables.
type TableOptions struct {
	By           []Key
	Header       stream.Header
	Delimiter    byte // 0 to recognise it
	DecimalComma bool
	Missing      decimal.Missing // by default, missing keys sort last
	Order        runs.Order
	MaxRow       int
}

// A Table is the rows of some inputs that have the same columns.
type Table struct {
	opts TableOptions
	keys []Key // with the direction of the whole order in them

	// These come from the first input of text that has any rows.
	heading  *heading
	hasBOM   bool
	encoding encoding.Encoding
	keyers   []keyer

	mu     sync.Mutex
	survey TableSurvey
}

// A TableSurvey is what parsing has found. Those of parts of the inputs merge in any order.
type TableSurvey struct {
	ArrayHeader npy.Header  // of the first input, if it is binary, without rows
	Dtypes      []npy.Dtype // of its keys

	Columns []Census     // of each key, for text
	Keyless stream.Tally // the rows in which a key is missing
}

// NewTable returns a table that has no input yet.
func NewTable(opts TableOptions) *Table {
	t := &Table{opts: opts, keys: directed(opts.By, opts.Order.Descending)}
	t.opts.Order.Descending = false
	t.survey.Columns = make([]Census, len(t.keys))
	return t
}

// Open reads the heading of an input, which has the given number.
func (t *Table) Open(in *stream.Input, number int) (stream.Source[*Rows], error) {
	if in.Format == stream.Text {
		return t.openText(in, number)
	}
	source, err := t.openArray(in)
	return source, in.Explain(err)
}

// NewBatch returns an empty batch.
func (t *Table) NewBatch() *Rows { return newRows(t.opts.Order, true) }

// Survey returns what has been found in the inputs.
func (t *Table) Survey() TableSurvey { return t.survey }

// Merge adds what another reader of the inputs has found.
func (t *Table) Merge(other TableSurvey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.isArray() {
		t.survey.ArrayHeader, t.survey.Dtypes = other.ArrayHeader, other.Dtypes
	}
	for i := range other.Columns {
		t.survey.Columns[i].merge(other.Columns[i])
	}
	t.survey.Keyless.Merge(other.Keyless)
}

func (t *Table) isArray() bool { return t.survey.Dtypes != nil }

// A Misjudged error says that columns which began with numbers have turned out to be
// text. Reading the inputs again with its keys mends that.
type Misjudged struct {
	error
	By []Key
}

// Finish checks that the keys have the order of their columns, once all have been parsed.
func (t *Table) Finish() error {
	again := Misjudged{By: slices.Clone(t.opts.By)}
	for i, key := range t.keys {
		c := &t.survey.Columns[i]
		if err := c.refusal(key, true); err != nil {
			return err
		}
		if c.isMiskeyed(key) {
			again.By[i].Kind = AsText
			again.error = fmt.Errorf("column %s starts with numbers or missing values, but is mostly text, and a pipe cannot be read again: give %s",
				stream.Quote(key.Column), key.flag(AsText))
		}
	}
	if again.error != nil {
		return again
	}
	return nil
}

// Notes tell the user of what was guessed, and of cells that may not be where they expect.
func (t *Table) Notes() (notes []string) {
	if t.heading != nil {
		notes = t.heading.notes
	}
	for i, key := range t.keys {
		if c := &t.survey.Columns[i]; key.Kind == AsNumber && c.Texts > 0 {
			notes = append(notes, stream.Tally{Count: c.Texts, First: c.Samples[0]}.Note("is not a number, and counts as missing"))
		} else if c.kind(key) == AsText && c.Numbers.Count > 0 {
			notes = append(notes, c.Numbers.Note("is a number in a column of text, and is sorted as text unless you give "+key.flag(AsNumber)))
		}
	}
	if keyless := t.survey.Keyless; keyless.Count > 0 && t.opts.Missing == decimal.Skip {
		notes = append(notes, keyless.Note("lacks a key, and was skipped"))
	} else if keyless.Count > 0 && t.opts.Missing == "" {
		notes = append(notes, keyless.Note("lacks a key, and sorts after the rows that have it"))
	}
	return notes
}

// Describe returns some number of rows in words, and how their columns were compared.
func (t *Table) Describe(rows int64) string {
	var keys []string
	for i, key := range t.keys {
		as := "numbers"
		if t.isArray() {
			as = t.survey.Dtypes[i].String()
		} else if t.survey.Columns[i].kind(key) == AsText {
			as = "text"
		}
		keys = append(keys, key.describe(as))
	}
	return fmt.Sprintf("%d rows by %s", rows, strings.Join(keys, ", then "))
}

// CheckOutput refuses a format that cannot hold the rows of the inputs that are open.
func (t *Table) CheckOutput(format stream.Format) error {
	if !t.isArray() {
		return wantText(format)
	}
	if format == stream.Text {
		return errors.New("the rows of an array cannot be written as text: write them to a .npy file")
	}
	return nil
}

// Heading returns what comes before the rows. Only an NPY file needs their count.
func (t *Table) Heading(format stream.Format, count int64) (text []byte) {
	if t.opts.Order.Positions {
		return keyfile.PositionsHeading(format, count)
	}
	if format == stream.NPY {
		return t.survey.ArrayHeader.With(0, count).Bytes()
	}
	if t.hasBOM {
		text = []byte(stream.BOM)
	}
	if t.heading != nil {
		text = slices.Concat(text, t.heading.titles, t.heading.header)
	}
	return text
}

// Encoding returns that of the first input, if it is not UTF-8.
func (t *Table) Encoding() encoding.Encoding {
	if t.opts.Order.Positions {
		return nil
	}
	return t.encoding
}

// Print returns a range of sorted rows. It uses the buffer.
func (t *Table) Print(format stream.Format, buffer *[]byte, rows *Rows, start, end int) []byte {
	return rows.print(format, buffer, start, end)
}
