package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Census counts the cells of a key's column, by what they hold.
type Census struct {
	// AsText reports that numbers were keyed as text, since the first rows had some.
	AsText bool

	Numbers stream.Tally
	Blanks  int64 // words such as NULL, if they were keyed as missing
	Dates   int64 // in ISO's form
	Texts   int64 // all the rest, but for empty cells and NA
	// Samples are the first of the Texts.
	Samples []stream.Place
}

// maxSamples tell what the texts of a column are like, and cost a chunk next to nothing.
const maxSamples = 16

func (c *Census) merge(other Census) {
	c.AsText = c.AsText || other.AsText
	c.Numbers.Merge(other.Numbers)
	c.Blanks, c.Dates, c.Texts = c.Blanks+other.Blanks, c.Dates+other.Dates, c.Texts+other.Texts
	c.Samples = append(c.Samples, other.Samples...)
	slices.SortFunc(c.Samples, stream.Place.Compare)
	c.Samples = c.Samples[:min(len(c.Samples), maxSamples)]
}

// A keyer makes the keys of one column of one chunk.
type keyer struct {
	Key
	Census
	column       int
	decimalComma bool
	plain        []byte
}

// appendKey appends the key of a cell on some line, unless it is missing.
func (k *keyer) appendKey(key, cell []byte, origin *stream.Origin, line int) (_ []byte, isMissing bool, err error) {
	text := cell
	if len(text) > 0 && (maybeSpace(text[0]) || maybeSpace(text[len(text)-1])) {
		text = bytes.TrimSpace(text)
	}
	if isNoText(text) {
		return key, true, nil
	}
	if k.Kind == AsText {
		return appendText(key, cell), false, nil
	}
	n, isNumber := k.number(text)
	switch {
	case isNumber:
		k.Numbers.Add(origin, line, text)
		if !k.AsText {
			return n.AppendKey(key), false, nil
		}
	case !k.AsText && isNoNumber(text):
		k.Blanks++
		return key, true, nil
	case k.Kind != AsNumber && isISODate(text):
		k.Dates++
	default:
		k.Texts++
		if k.Texts <= maxSamples {
			k.Samples = append(k.Samples, origin.At(line, text))
		}
		if k.Kind == AsNumber {
			return key, true, k.checkPoint(text)
		}
	}
	return appendText(key, cell), false, nil
}

// maybeSpace spares most cells the call that trims them.
func maybeSpace(b byte) bool { return b <= ' ' || b > '~' }

func (k *keyer) number(text []byte) (decimal.Exact, bool) {
	point := byte(',')
	if !k.decimalComma {
		if n, ok := decimal.Split(text); ok || k.Kind != AsNumber {
			return n, ok
		}
		point = '.'
	}
	k.plain = appendPlain(k.plain[:0], text, point)
	return decimal.Split(k.plain)
}

// checkPoint refuses a cell that is a number with the other decimal mark.
func (k *keyer) checkPoint(text []byte) error {
	if !bytes.ContainsAny(text, ".,") {
		return nil
	}
	switch disguiseOf(text) {
	case ornament:
		return errors.New("has a decimal point, but --decimal-comma was given")
	case decimalComma:
		return errors.New("has a decimal comma: give --decimal-comma")
	default:
		return nil
	}
}

// refusal returns an error if the order of text would be a surprise for a column. Unless
// all of it has been counted, a few texts prove nothing.
func (c *Census) refusal(key Key, isWhole bool) error {
	if key.Kind != "" || len(c.Samples) == 0 {
		return nil
	}
	var disguised []stream.Place
	worst := noDisguise
	for _, sample := range c.Samples {
		if d := disguiseOf([]byte(sample.Text)); d > worst {
			worst, disguised = d, slices.Insert(disguised, 0, sample)
		} else if d != noDisguise {
			disguised = append(disguised, sample)
		}
	}
	in, asText := "in column "+stream.Quote(key.Column), key.flag(AsText)+" sorts the column as text"
	if 2*len(disguised) < len(c.Samples) {
		if !isWhole || c.Numbers.Count <= c.Texts+c.Dates {
			return nil
		}
		return c.Samples[0].Fail(fmt.Errorf("%s is not a number, though %d cells are: %s puts such cells last, and %s",
			in, c.Numbers.Count, key.flag(AsNumber), asText))
	}
	switch worst {
	case localDate:
		return disguised[0].Fail(fmt.Errorf("%s is a date or time that does not sort as text: write it as 2024-05-31 or 09:30, or else %s", in, asText))
	case decimalComma:
		return disguised[0].Fail(fmt.Errorf("%s has a decimal comma: --decimal-comma reads it as a number, and %s", in, asText))
	default:
		return disguised[0].Fail(fmt.Errorf("%s is not a plain number: %s reads it as in $1,234.5, --decimal-comma as in 1.234,5, and %s",
			in, key.flag(AsNumber), asText))
	}
}

// kind returns what the cells of a column are.
func (c *Census) kind(key Key) Kind {
	switch {
	case key.Kind != "":
		return key.Kind
	case c.Texts+c.Dates > 0:
		return AsText
	default:
		return AsNumber
	}
}

// isMiskeyed reports whether a column has turned out to be text, after some of its cells
// were keyed as if it were numbers.
func (c *Census) isMiskeyed(key Key) bool {
	return key.Kind == "" && c.kind(key) == AsText && !c.AsText && c.Numbers.Count+c.Blanks > 0
}

// flag returns the flag for a key of another kind, as a shell takes it.
func (k Key) flag(kind Kind) string {
	value := k.Column
	if k.Descending != k.reversed {
		value += ":desc"
	}
	value += ":" + string(kind)
	if strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_:.-", r)
	}) {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return "--by " + value
}
