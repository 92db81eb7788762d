// Package table turns the inputs of a sort into batches, and sorted batches into output.
//
// Text goes from rows to cells, to a type for each key column, to key bytes. Lines are a
// table of one cell, which is its own key, and plain numbers one of a single column, which
// has a batch of its own. The types are guessed from the first rows and checked against
// all, so that a late cell may have the inputs read again.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/sortkernels"
)

// Options say how to read the inputs. With none of By, Lines and Record, they are plain numbers.
type Options struct {
	By     []Key
	Lines  bool
	Record int          // the bytes of a raw record, whose fields are named as OFFSET+WIDTH
	Type   keyfile.Type // of plain numbers
	sheet.Options
	runs.Order

	// These come from an earlier reading of the inputs.
	Readings   []Reading
	SpansLines bool
}

// A Table is the rows of some inputs that have the same columns. It must be closed.
type Table struct {
	opts    Options
	limits  Limits
	order   runs.Order
	layout  runs.Layout
	keys    []Key            // with the direction of the whole order in them
	numbers *keyfile.Numbers // if the rows are plain numbers
	sheets  *sheet.Reader    // or else

	// These come from the first input of text that has any rows.
	encoding    encoding.Encoding
	countHeader []byte
	isSure      bool // that the inputs need not be read again

	mu     sync.Mutex
	survey Survey
	log    *runs.Log // of the asides
	asides []aside
}

// A Survey is what parsing has found. Those of parts of the inputs merge in any order.
type Survey struct {
	Numbers keyfile.Survey

	ArrayHeader npy.Header  // of the first input, if it is binary, without rows
	Dtypes      []npy.Dtype // of its keys

	Layout    Layout       // of the first input, if it is text
	Ending    string       // of that input, if its rows end in CR and it does not
	Readings  []Reading    // by which each key is made
	Columns   []Census     // of each key
	IsPresent []bool       // whether any row has that cell
	Keyless   stream.Tally // the rows in which a key is missing
}

// A Layout is that of a [sheet.Sheet].
type Layout struct {
	Delimiter byte
	Width     int
	IsJSON    bool
}

// Limits are those of a rank.
type Limits struct {
	MaxRow int
	Disk   runs.Disk
}

// New returns a table that has no input yet. KeepSkipped is as for [keyfile.Options].
func New(opts Options, limits Limits, keepSkipped bool) *Table {
	const asideMemory = 1 << 20 // few files have more blank rows and comments
	if opts.Record > 0 && len(opts.By) == 0 {
		opts.By = []Key{{Column: fmt.Sprint("0+", opts.Record)}}
	}
	t := &Table{opts: opts, limits: limits, order: opts.Order, keys: directed(opts.By, opts.Descending), log: runs.NewLog(limits.Disk, asideMemory)}
	t.survey = Survey{Readings: opts.Readings, Columns: make([]Census, len(t.keys)), IsPresent: make([]bool, len(t.keys))}
	t.sheets = &sheet.Reader{Options: opts.Options, Shape: sheet.Table, MaxRow: limits.MaxRow, SpansLines: opts.SpansLines}
	for _, key := range t.keys {
		t.sheets.Columns = append(t.sheets.Columns, key.Column)
	}
	switch {
	case opts.Lines:
		t.sheets.Shape = sheet.Lines
	case len(t.keys) == 0:
		t.numbers = keyfile.New(keyfile.Options{Type: opts.Type, Order: opts.Order, KeepSkipped: keepSkipped}, opts.Options)
	default:
		t.order.Descending = false
	}
	t.layout.HasBodies = !opts.Lines
	if opts.Record > 0 && len(t.keys) == 1 && !opts.Positions { // a record then holds its key as it stands
		offset, width, _ := t.keys[0].Field(opts.Record) // Open reports any error
		t.layout, t.order.Descending = runs.Layout{KeyOffset: offset, KeyWidth: width}, t.keys[0].Descending
	}
	return t
}

// Close frees the table's disk space.
func (t *Table) Close() { t.log.Close() }

// Again returns a table for a second reading of the inputs, which has the types that the
// first has settled, and some order.
func (t *Table) Again(order runs.Order) *Table {
	opts := t.opts
	opts.Order, opts.Readings = order, t.survey.Readings
	again := New(opts, t.limits, false)
	again.Merge(Survey{Numbers: keyfile.Survey{Needs: t.Survey().Numbers.Needs}})
	return again
}

// NewBatch returns an empty batch. It converts what it is given to the type of all the keys
// that have been parsed so far.
func (t *Table) NewBatch() runs.Batch {
	if t.numbers == nil {
		return t.newRows()
	}
	if keys := t.numbers.NewBatch(); keys.Type != keyfile.Written {
		return keys
	}
	return writtenRows{t.newRows(), t.order}
}

func (t *Table) newRows() *runs.Rows { return runs.NewRows(t.order, t.layout) }

// IsNumbers reports whether the rows are plain numbers.
func (t *Table) IsNumbers() bool { return t.numbers != nil }

// Kernel names the kernel that sorts some number of the rows.
func (t *Table) Kernel(rows int) string {
	if keys, isNumbers := t.NewBatch().(*keyfile.Keys); isNumbers {
		return keys.Kernel(rows)
	}
	return sortkernels.Explain[uint64](rows, true).Kernel // for the words of their keys
}

// Survey returns what has been found in the inputs.
func (t *Table) Survey() Survey {
	if t.numbers != nil {
		return Survey{Numbers: t.numbers.Survey()}
	}
	return t.survey
}

// Merge adds what another reader of the inputs has found.
func (t *Table) Merge(other Survey) {
	if t.numbers != nil {
		t.numbers.Merge(other.Numbers)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.survey
	if !t.isArray() && other.Dtypes != nil {
		s.ArrayHeader, s.Dtypes = other.ArrayHeader, other.Dtypes
	}
	if s.Layout.Width == 0 && other.Layout != (Layout{}) {
		s.Layout = other.Layout
	}
	s.Ending = cmp.Or(s.Ending, other.Ending)
	if s.Readings == nil {
		s.Readings = other.Readings
	}
	for i := range other.Columns {
		s.Columns[i].merge(&other.Columns[i])
		s.IsPresent[i] = s.IsPresent[i] || other.IsPresent[i]
	}
	s.Keyless.Merge(other.Keyless)
}

func (t *Table) isArray() bool { return t.survey.Dtypes != nil }

func (t *Table) judge(i int, c *Census) judge {
	j := judge{Census: c, key: t.keys[i], decimalComma: t.sheets.DecimalComma}
	if t.survey.Layout.Width > 1 {
		j.delimiter = t.survey.Layout.Delimiter
	}
	return j
}

// firstReadings are those of columns that have no cells yet.
func (t *Table) firstReadings() (readings []Reading) {
	for i := range t.keys {
		reading, _ := t.judge(i, new(Census)).verdict()
		readings = append(readings, reading)
	}
	return readings
}

func (t *Table) readings() []Reading {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.survey.Readings == nil {
		return t.firstReadings()
	}
	return t.survey.Readings
}

// MayReadAgain reports whether a row that is yet to come could prove a guess wrong.
func (t *Table) MayReadAgain() bool { return len(t.keys) > 0 && !t.isArray() && !t.isSure }

// IsSettled reports whether the rows that are yet to come can change neither the order of
// those so far, nor what the output starts with.
func (t *Table) IsSettled() bool {
	if t.numbers != nil {
		return t.numbers.IsSettled()
	}
	return !t.MayReadAgain() && (t.sheets.First == nil || t.sheets.First.EOL != '\r')
}

// A Misread error says that the first rows were not like the rest. Reading the inputs
// again, with its Readings among the options, mends that.
type Misread struct{ Readings []Reading }

func (Misread) Error() string { return "the inputs changed while they were being read" }

// Finish checks that the keys have the order of their columns, once all have been parsed.
func (t *Table) Finish() error {
	if t.numbers != nil {
		return t.numbers.Finish()
	}
	s := &t.survey
	if s.Readings == nil { // there is no cell of text
		return nil
	}
	readings := make([]Reading, len(t.keys))
	for i, key := range t.keys {
		if isRagged := s.Layout.IsJSON || s.Layout.Delimiter == sheet.Blanks; isRagged && !s.IsPresent[i] && s.Keyless.Count > 0 {
			return s.Keyless.First.Fail(fmt.Errorf("has no column %s, nor has any other row", stream.Quote(key.Column)))
		}
		var err error
		if readings[i], err = t.judge(i, &s.Columns[i]).verdict(); err != nil {
			return err
		}
	}
	if !slices.Equal(readings, s.Readings) {
		return Misread{readings}
	}
	return nil
}
