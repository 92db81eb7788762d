package table

import (
	"bytes"
	"errors"
	"fmt"
	"sort"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

// A Source is an input whose heading has been read.
type Source struct {
	stream.Source
	// Parse returns the rows of a chunk. It reuses the old batch if it can. Calls may
	// overlap, and come in any order.
	Parse func(c *stream.Chunk, old runs.Batch) (runs.Batch, error)
}

// Open reads the heading of an input, which has the given number.
func (t *Table) Open(in *stream.Input, number int) (Source, error) {
	switch {
	case t.numbers != nil:
		source, err := t.numbers.Open(in, number)
		return Source{source, func(c *stream.Chunk, old runs.Batch) (runs.Batch, error) {
			keys := t.numbers.NewBatch().Renew(old).(*keyfile.Keys)
			if err := source.Parse(c, keys); err != nil || keys.Type != keyfile.Written {
				return keys, err
			}
			return rowsOf(keys, t.order), nil
		}}, err
	case t.opts.Record > 0:
		source, err := t.openRecords(in)
		return t.sourceOfRows(source, source.parse), in.Explain(err)
	case in.Format.IsText():
		source, err := t.openText(in, number)
		return t.sourceOfRows(source, source.parse), err
	case len(t.keys) == 0:
		return Source{}, in.Explain(errors.New("it is binary, and --lines is for text"))
	default:
		source, err := t.openArray(in)
		return t.sourceOfRows(source, source.parse), in.Explain(err)
	}
}

func (t *Table) sourceOfRows(source stream.Source, parse func(*stream.Chunk, *runs.Rows) error) Source {
	kind := t.newRows()
	return Source{source, func(c *stream.Chunk, old runs.Batch) (runs.Batch, error) {
		rows := kind.Renew(old).(*runs.Rows)
		err := parse(c, rows)
		rows.Carried.Start(t.order, rows.Len())
		return rows, err
	}}
}

// FailAt returns an error at a row of a chunk that has been parsed, whose cause completes a
// sentence about it. It parses the chunk again, which spoils the table's survey.
func (s Source) FailAt(c *stream.Chunk, row int, cause error) error {
	text, isText := s.Source.(interface {
		LastRowEnd(text []byte, inside bool) int
		CountLines(text []byte) int
	})
	if !isText {
		return fmt.Errorf("reading %s: row %d %w", c.Name, c.Line+int64(row), cause)
	}
	// Some lines are no rows and some rows are several, so the row is sought by what the
	// start of the chunk parses to.
	end := sort.Search(len(c.Data), func(size int) bool {
		start := stream.Chunk{Data: c.Data[:text.LastRowEnd(c.Data[:size], false)], Origin: c.Origin}
		batch, err := s.Parse(&start, nil)
		return err != nil || batch.Len() > row
	})
	start := text.LastRowEnd(c.Data[:end-1], false)
	return c.At(text.CountLines(c.Data[:start]), bytes.TrimRight(stream.Clip(c.Data[start:end]), "\r\n")).Fail(cause)
}
