package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// An array is an input that holds a matrix, a structured array, or raw records.
type array struct {
	*npy.Cutter
	keys       []Key
	fields     []npy.Field // one for each key
	hasOwnKeys bool        // the key of a row is a field of it as it stands
}

func (t *Table) openArray(in *stream.Input) (*array, error) {
	if in.Format == stream.Raw {
		return nil, errors.New("a .bin file has no columns: leave out --by, or give the size of its records with --record")
	}
	if err := t.sheets.CheckBinary(); err != nil {
		return nil, err
	}
	h, offset, err := npy.ReadHeader(in)
	if err != nil {
		return nil, err
	}
	if len(h.Shape) > 2 || h.List != "" && npy.Product(h.Shape[1:]) != 1 {
		return nil, fmt.Errorf("its shape is %s: --by wants a matrix, or a structured array with one axis", h.Tuple())
	}
	cutter, err := npy.NewCutter(in, h, offset, 0)
	if err != nil {
		return nil, err
	}
	return t.newArray(cutter, h.With(0, 0), func(key Key) (npy.Field, error) { return findField(h, key) })
}

// openRecords opens raw records as a structured array, whose fields are bytes.
func (t *Table) openRecords(in *stream.Input) (*array, error) {
	size := t.opts.Record
	record := npy.Dtype{Kind: npy.Bytes, Size: size}
	cutter, err := npy.NewRawCutter(in, record)
	if err != nil {
		return nil, err
	}
	return t.newArray(cutter, npy.Header{Dtype: record, Shape: []int64{0}}, func(key Key) (npy.Field, error) {
		offset, width, err := key.Field(size)
		return npy.Field{Dtype: npy.Dtype{Kind: npy.Bytes, Size: width}, Count: 1, Offset: offset}, err
	})
}

func (t *Table) newArray(cutter *npy.Cutter, empty npy.Header, find func(Key) (npy.Field, error)) (*array, error) {
	if cutter.RowBytes > t.limits.MaxRow {
		return nil, fmt.Errorf("each of its rows %w %d MiB", stream.ErrLongRow, t.limits.MaxRow>>20)
	}
	a := &array{Cutter: cutter, keys: t.keys, hasOwnKeys: t.layout.KeyWidth > 0}
	a.RowWeight = runs.RowWeight + runs.ByteWeight*a.RowBytes
	found := Survey{ArrayHeader: empty}
	for _, key := range t.keys {
		field, err := find(key)
		if err != nil {
			return nil, err
		}
		a.fields, a.RowWeight = append(a.fields, field), a.RowWeight+field.Size
		found.Dtypes = append(found.Dtypes, field.Dtype)
	}
	t.Merge(found)
	if !slices.Equal(t.survey.ArrayHeader.Bytes(), found.ArrayHeader.Bytes()) {
		return nil, errors.New("its dtype or its columns differ from those of the first input")
	}
	return a, nil
}

func findField(h npy.Header, key Key) (field npy.Field, err error) {
	var names []string
	var named iter.Seq[string]
	for _, f := range h.Fields {
		names = append(names, f.Name)
	}
	if names != nil {
		named = slices.Values(names)
	}
	column, err := sheet.FindColumn(key.Column, named, max(len(names), int(npy.Product(h.Shape[1:]))))
	if err != nil {
		return field, err
	}
	field = npy.Field{Dtype: h.Dtype, Count: 1, Offset: column * h.Size}
	if names != nil {
		field = h.Fields[column]
	}
	switch isText := field.Kind == npy.Bytes || field.Kind == npy.Unicode; {
	case field.Count != 1:
		return field, fmt.Errorf("field %s holds %d values in each row, and cannot be a key", stream.Quote(field.Name), field.Count)
	case !isText && !field.IsNumber():
		return field, npy.Unsupported(field.Descr())
	case key.Kind != "" && (isText != (key.Kind == AsText) || key.Kind == AsTime && !field.IsTime() || key.Natural || key.NoCase):
		return field, fmt.Errorf("column %s holds %v, which has its own order: leave out the type after its name", stream.Quote(key.Column), field.Dtype)
	default:
		return field, nil
	}
}

func (a *array) parse(c *stream.Chunk, rows *runs.Rows) error {
	if a.hasOwnKeys { // they take the memory of the chunk, and give it theirs
		c.Data = rows.Adopt(c.Data, a.RowBytes)
		return nil
	}
	for row := range slices.Chunk(c.Data, a.RowBytes) {
		for i := range a.fields {
			f, start := &a.fields[i], len(rows.Text)
			rows.Text = appendValue(rows.Text, &f.Dtype, row[f.Offset:][:f.Size])
			if a.keys[i].Descending {
				keybytes.Invert(rows.Text[start:])
			}
		}
		rows.Add(row)
	}
	return nil
}

// appendValue appends the key bytes of a field.
func appendValue(key []byte, d *npy.Dtype, value []byte) []byte {
	start := len(key)
	if d.Kind == npy.Bytes || d.Kind == npy.Unicode { // which have one width, and so need no end
		if key = append(key, value...); d.Kind == npy.Unicode && !d.BigEndian {
			npy.SwapBytes(key[start:], 4)
		}
		return key
	}
	var bytes [8]byte
	if copy(bytes[:], value); d.BigEndian {
		slices.Reverse(bytes[:d.Size])
	}
	switch word := binary.LittleEndian.Uint64(bytes[:]); {
	case d.Kind == npy.Float:
		return keybytes.AppendWord(key, columns.WordOf(floatOf(word, d.Size)))
	case d.Kind == npy.Signed || d.IsTime():
		return keybytes.AppendWord(key, word^1<<(8*d.Size-1))
	default:
		return keybytes.AppendWord(key, word)
	}
}

func floatOf(bits uint64, size int) float64 {
	switch size {
	case 2:
		return float64(math.Float32frombits(npy.Widen(uint16(bits))))
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}
