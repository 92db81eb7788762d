package table

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// A field is a key of JSON rows. A dot in its name leads into an object or an array, or
// else is part of one member's name, as many loggers write it.
type field struct{ name, nested, flat string }

func fieldAt(name string) field {
	steps := strings.Split(name, ".")
	for i := range steps {
		steps[i] = gjson.Escape(steps[i])
	}
	return field{name, strings.Join(steps, "."), gjson.Escape(name)}
}

// readFields sets a cell for each field of a row. Null is an empty one.
func readFields(row []byte, fields []field, cells []keyCell) error {
	if !gjson.ValidBytes(row) {
		return errors.New("is not JSON: want one whole value on each line")
	}
	for i, f := range fields {
		value := gjson.Get(raw.String(row), f.nested)
		if !value.Exists() && f.flat != f.nested {
			value = gjson.Get(raw.String(row), f.flat)
		}
		written := row[value.Index:][:len(value.Raw)]
		switch {
		case !value.Exists():
			cells[i] = keyCell{}
		case value.Type == gjson.JSON:
			return fmt.Errorf("has an object or an array as %s: name a field inside it", stream.Quote(f.name))
		case value.Type == gjson.Null:
			cells[i] = keyCell{nil, written}
		case value.Type != gjson.String:
			cells[i] = keyCell{written, written}
		case strings.IndexByte(value.Raw, '\\') < 0:
			cells[i] = keyCell{written[1 : len(written)-1], written}
		default:
			cells[i] = keyCell{[]byte(value.Str), written}
		}
	}
	return nil
}
