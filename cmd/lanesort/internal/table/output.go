package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// CheckOutput refuses a format that cannot hold the rows that have been read so far.
func (t *Table) CheckOutput(format stream.Format) error {
	switch isText := format == stream.Text; {
	case t.order.Positions:
		return nil
	case t.order.Counts && (!isText || t.isArray()):
		return errors.New("--count writes text, and so takes no binary output, no records and no array with --by")
	case t.opts.Record > 0 && format != stream.Raw:
		return fmt.Errorf("raw records cannot be written as %s, though their positions can, with --argsort", format)
	case t.numbers != nil:
		return t.numbers.CheckOutput(format)
	case t.isArray() && isText:
		return errors.New("the rows of an array cannot be written as text: write them to a .npy file")
	case !t.isArray() && !isText:
		return fmt.Errorf("rows of text cannot be written as .%s, though their positions can, with --argsort", format)
	default:
		return nil
	}
}

// Heading returns what comes before the rows. Only an NPY file needs their count.
func (t *Table) Heading(format stream.Format, count int64) (text []byte) {
	first := t.sheets.First
	switch {
	case t.numbers != nil:
		return t.numbers.Heading(format, count)
	case t.order.Positions:
		return keyfile.New(keyfile.Options{Order: t.order}, sheet.Options{}).Heading(format, count)
	case format == stream.NPY:
		return t.survey.ArrayHeader.With(0, count).Bytes()
	case first == nil:
		return nil
	case first.HasBOM:
		text = []byte(stream.BOM)
	}
	if t.order.Counts {
		return append(text, t.countHeader...)
	}
	return slices.Concat(text, first.Above, first.Header)
}

// Encoder returns what gives printed text the encoding and the ending of the first input,
// or nil if it has those.
func (t *Table) Encoder() transform.Transformer {
	var steps []transform.Transformer
	if t.survey.Ending != "" {
		steps = append(steps, lastCR{ending: t.survey.Ending})
	}
	if t.encoding != nil {
		steps = append(steps, encoding.UTF8Validator, t.encoding.NewEncoder()) // which alone would write U+FFFD
	}
	if len(steps) == 0 || t.order.Positions {
		return nil
	}
	return transform.Chain(steps...)
}

// lastCR replaces the CR that ends a text.
type lastCR struct {
	transform.NopResetter
	ending string
}

func (l lastCR) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	text, endsInCR := bytes.CutSuffix(src, []byte("\r"))
	switch n := copy(dst, text); {
	case len(dst) < len(text)+len(l.ending):
		return n, n, transform.ErrShortDst
	case !endsInCR:
		return n, n, nil
	case !atEOF:
		return n, n, transform.ErrShortSrc
	default:
		return n + copy(dst[n:], l.ending), len(src), nil
	}
}

// An aside is the rows of a chunk that are not data.
type aside struct {
	stream.Place
	offset, size int64 // in the log
}

func (t *Table) setAside(origin stream.Origin, text []byte) error {
	if len(text) == 0 || t.order.HasPayload() {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asides = append(t.asides, aside{stream.Place{Origin: origin}, t.log.Size(), int64(len(text))})
	_, err := t.log.Write(text)
	return err
}

// WriteTrailer writes what follows the rows, from the part of the inputs that this table has
// parsed. Only the last of several readers gives what they have merged.
func (t *Table) WriteTrailer(w io.Writer, isLastReader bool) error {
	if t.numbers != nil && isLastReader {
		_, err := w.Write(t.numbers.Trailer())
		return err
	}
	slices.SortFunc(t.asides, func(a, b aside) int { return a.Compare(b.Place) })
	for _, a := range t.asides {
		if _, err := io.CopyN(w, io.NewSectionReader(t.log, a.offset, a.size), a.size); err != nil {
			return err
		}
	}
	return nil
}

// Describe returns some number of rows in words, and how their columns were compared.
func (t *Table) Describe(rows int64) string {
	if t.numbers != nil {
		return t.numbers.Describe(rows)
	} else if len(t.keys) == 0 {
		return fmt.Sprint(rows, " lines")
	}
	var keys []string
	for i, reading := range t.readings() {
		as := map[Kind]string{AsText: "text", AsNumber: "numbers", AsTime: "times"}[reading.Kind]
		if t.opts.Record > 0 {
			as = "bytes"
		} else if t.isArray() {
			as = t.survey.Dtypes[i].String()
		}
		keys = append(keys, t.keys[i].describe(as))
	}
	return fmt.Sprintf("%d rows by %s", rows, strings.Join(keys, ", then "))
}

// Notes tell the user of rows and cells that may not be where they expect.
func (t *Table) Notes() []string {
	if t.numbers != nil {
		return t.numbers.Notes()
	}
	notes := t.sheets.TitleNotes("kept on top")
	for i, reading := range t.survey.Readings {
		c := &t.survey.Columns[i]
		if others := c.of((cell.Amount | cell.Time | cell.Word) &^ reading.Values); reading.Kind != AsText && others.Count > 0 {
			notes = append(notes, others.Note(fmt.Sprintf("is not a %s, and counts as missing", reading.Kind)))
		} else if reading.Kind == AsText && c.has(cell.Bare) {
			notes = append(notes, c.of(cell.Bare).Note("is a number in a column of text, and is sorted as text unless you give "+t.keys[i].flag("number")))
		}
	}
	if keyless := t.survey.Keyless; keyless.Count > 0 && t.sheets.Missing == sheet.Skip {
		notes = append(notes, keyless.Note("lacks a key, and was skipped"))
	} else if keyless.Count > 0 && t.sheets.Missing == "" {
		notes = append(notes, keyless.Note("lacks a key, and sorts after the rows that have it"))
	}
	return notes
}
