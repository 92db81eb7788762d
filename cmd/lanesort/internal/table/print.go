package table

import (
	"slices"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/runs"
)

// Print returns a range of a sorted batch. It may use the buffer.
func (t *Table) Print(format stream.Format, buffer *[]byte, sorted runs.Batch, start, end int) []byte {
	switch batch := sorted.(type) {
	case *keyfile.Keys:
		return t.numbers.Print(format, buffer, batch, start, end)
	case writtenRows:
		sorted = batch.Rows
	}
	all := sorted.(*runs.Rows)
	rows := all.Sorted()[start:end]
	if t.order.Positions {
		positions := make([]int64, len(rows))
		for i, row := range rows {
			positions[i] = all.Carried[row]
		}
		return keyfile.PrintPositions(format, buffer, positions)
	}
	*buffer = t.appendRows((*buffer)[:0], all, rows)
	if format == stream.Raw {
		t.survey.ArrayHeader.MakeLittleEndian(*buffer)
	}
	return *buffer
}

// appendRows gives lines their ends, which other rows have kept.
func (t *Table) appendRows(text []byte, all *runs.Rows, rows []int) []byte {
	text = slices.Grow(text, all.BodySize()+len(rows))
	isLines, hasCounts, separator := t.opts.Lines, t.order.Counts, t.survey.Layout.separator()
	for _, row := range rows {
		if hasCounts {
			text = append(decimal.AppendInt(text, all.Carried[row]), separator)
		}
		if text = runs.AppendShort(text, all.Body(row)); isLines {
			text = append(text, '\n')
		}
	}
	return text
}

// PrintedSize returns the bytes that Print gives for some rows, given their size as they
// came, unless only printing them can tell.
func (t *Table) PrintedSize(format stream.Format, rows, bytes int64) (size int64, isKnown bool) {
	switch isBinary := format != stream.Text; {
	case t.order.Positions:
		return rows * int64(raw.Size[int64]()), isBinary
	case t.numbers != nil:
		return rows * int64(t.numbers.KeySize()), isBinary
	case t.opts.Lines:
		return bytes + rows, t.order.KeepsAll()
	default:
		return bytes, t.order.KeepsAll()
	}
}

// separator returns what follows a count.
func (l Layout) separator() byte {
	switch l.Delimiter {
	case 0:
		return '\t'
	case sheet.Blanks:
		return ' '
	default:
		return l.Delimiter
	}
}
