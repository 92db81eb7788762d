package rowfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/sorting/columns"
)

// An array is an input that holds a matrix, or a structured array.
type array struct {
	*npy.Cutter
	keys   []Key
	fields []npy.Field // one for each key
}

func (t *Table) openArray(in *stream.Input) (*array, error) {
	if in.Format == stream.Raw {
		return nil, errors.New("a .bin file has no columns: leave out --by")
	}
	if t.opts.Header != stream.GuessHeader || t.opts.Missing != "" || t.opts.Delimiter != 0 || t.opts.DecimalComma {
		return nil, errors.New("it is binary, and --header, --no-header, --delimiter, --decimal-comma and --missing are for text")
	}
	h, offset, err := npy.ReadHeader(in)
	if err != nil {
		return nil, err
	}
	if len(h.Shape) > 2 || h.List != "" && npy.Product(h.Shape[1:]) != 1 {
		return nil, fmt.Errorf("its shape is %s: --by wants a matrix, or a structured array with one axis", h.Tuple())
	}
	a := &array{keys: t.keys}
	if a.Cutter, err = npy.NewCutter(in, h, offset, 0); err != nil {
		return nil, err
	}
	a.RowWeight = stream.RowWeight + stream.ByteWeight*a.RowBytes
	found := TableSurvey{ArrayHeader: h.With(0, 0)}
	for _, key := range t.keys {
		field, err := findField(h, key)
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
	for _, f := range h.Fields {
		names = append(names, f.Name)
	}
	column, err := key.find(names, max(len(names), int(npy.Product(h.Shape[1:]))))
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
	case key.Kind != "" && isText != (key.Kind == AsText):
		return field, fmt.Errorf("column %s holds %v: leave out :%s", stream.Quote(key.Column), field.Dtype, key.Kind)
	default:
		return field, nil
	}
}

// Parse is that of a [stream.Source].
func (a *array) Parse(c *stream.Chunk, rows *Rows) error {
	for row := range slices.Chunk(c.Data, a.RowBytes) {
		for i := range a.fields {
			f, start := &a.fields[i], len(rows.Keys.Bytes)
			rows.Keys.Bytes = appendValue(rows.Keys.Bytes, &f.Dtype, row[f.Offset:][:f.Size])
			if a.keys[i].Descending {
				decimal.Invert(rows.Keys.Bytes[start:])
			}
		}
		rows.add(row)
	}
	return nil
}

// appendValue appends bytes that compare as a value does, and are as many for all of its type.
func appendValue(key []byte, d *npy.Dtype, value []byte) []byte {
	start := len(key)
	key = append(key, value...)
	value = key[start:]
	switch {
	case d.Kind == npy.Bytes || d.BigEndian:
	case d.Kind == npy.Unicode:
		for character := range slices.Chunk(value, 4) {
			slices.Reverse(character)
		}
	default:
		slices.Reverse(value)
	}
	switch {
	case d.Kind == npy.Float:
		return binary.BigEndian.AppendUint64(key[:start], columns.WordOf(floatOf(value)))
	case d.Kind == npy.Signed || d.IsTime():
		value[0] ^= 0x80
	}
	return key
}

// floatOf returns the value of a big-endian float.
func floatOf(value []byte) float64 {
	switch len(value) {
	case 2:
		return float64(math.Float32frombits(npy.Widen(binary.BigEndian.Uint16(value))))
	case 4:
		return float64(math.Float32frombits(binary.BigEndian.Uint32(value)))
	default:
		return math.Float64frombits(binary.BigEndian.Uint64(value))
	}
}
