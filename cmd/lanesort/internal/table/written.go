package table

import (
	"bytes"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// rowsOf returns plain numbers as rows that compare by their digits. Once one number is
// too long for any type, all take this form. They keep their order, so runs stay sorted.
func rowsOf(keys *keyfile.Keys, order runs.Order) *Rows {
	rows := newRows(order, true)
	for line := range bytes.Lines(keys.Lines()) {
		n, isNumber := decimal.Split(line[:len(line)-1])
		key := rows.Keys.Bytes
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
		rows.Keys.Bytes = key
		rows.add(line)
	}
	if rows.Carried = keys.Payload(); keys.Type == keyfile.Written {
		rows.Carried = nil
		rows.Carried.Start(order, rows.Len())
	}
	return rows
}
