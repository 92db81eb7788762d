package table

import (
	"bytes"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// writtenRows are plain numbers as rows that compare by their digits. Once one number is too
// long for any type, all take this form. They keep their order, so runs stay sorted.
type writtenRows struct {
	*runs.Rows
	order runs.Order
}

// writtenTag ends a block of these rows, where one of [keyfile.Keys] has their kind.
const writtenTag = 0

func (w writtenRows) Renew(old runs.Batch) runs.Batch {
	if rows, ok := old.(writtenRows); ok {
		rows.Reset()
		return rows
	}
	return writtenRows{runs.NewRows(w.order, runs.Layout{HasBodies: true}), w.order}
}

func (w writtenRows) Append(from runs.Batch, start, end int) {
	if keys, isNumbers := from.(*keyfile.Keys); isNumbers {
		from = rowsOf(keys, w.order)
	}
	w.Rows.Append(from.(writtenRows).Rows, start, end)
}

func (w writtenRows) Compare(i int, other runs.Batch, j int) int {
	return w.Rows.Compare(i, other.(writtenRows).Rows, j)
}

func (w writtenRows) Encode(block []byte, start, limit, size int) ([]byte, int) {
	block, end := w.Rows.Encode(block, start, limit, size)
	return append(block, writtenTag), end
}

func (w writtenRows) Decode(block []byte, rows int) {
	if last := len(block) - 1; block[last] == writtenTag {
		w.Rows.Decode(block[:last], rows)
	} else {
		w.Append(keyfile.DecodeInferred(w.order, block, rows), 0, rows)
	}
}

func rowsOf(keys *keyfile.Keys, order runs.Order) writtenRows {
	rows := runs.NewRows(order, runs.Layout{HasBodies: true})
	for line := range bytes.Lines(keys.Lines()) {
		n, isNumber := decimal.Split(line[:len(line)-1])
		key := rows.Text
		if isNumber {
			key = keybytes.AppendDecimal(key, &n)
		} else {
			key = append(key, keybytes.NullFirst) // a NaN
		}
		switch isZero := isNumber && n.IsZero(); {
		case isZero && order.Unique: // the kernels may keep either zero of a batch
			line = []byte("0\n")
		case isZero && !n.Negative && !order.Positions: // which follows -0
			key = append(key, 0)
		}
		rows.Text = key
		rows.Add(line)
	}
	if rows.Carried = keys.Payload(); keys.Type == keyfile.Written {
		rows.Carried = nil
		rows.Carried.Start(order, rows.Len())
	}
	return writtenRows{rows, order}
}
