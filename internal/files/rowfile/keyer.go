package rowfile

import (
	"bytes"
	"errors"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/stream"
)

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
	case k.Kind != AsNumber && isPaddedTime(text):
		k.Times.add(origin, line, text)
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
