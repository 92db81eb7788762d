package table

import (
	"bytes"
	"net/netip"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// A keyer makes the keys of one column of one chunk, and counts its cells.
type keyer struct {
	Key
	reading  Reading
	reader   cell.Reader
	census   Census
	absences int // the rows that lack the column
	// spelling is that of the last cell, if cells that are written differently may tie.
	spelling        []byte
	folded, natural []byte
}

// appendKey appends the key of a cell on some line, unless it is missing.
func (k *keyer) appendKey(key, text []byte, origin *stream.Origin, line int) (_ []byte, isMissing bool) {
	if k.Kind != AsText && len(text) > 0 {
		trimmed := text
		if maybeSpace(text[0]) || maybeSpace(text[len(text)-1]) {
			trimmed = sheet.Trim(text) // some writers put a space before the quotes
		}
		k.reader.Read(trimmed)
		k.census.add(&k.reader, origin, line, trimmed)
		if k.reading.Kind != AsText {
			// A type that the user gave merges the spellings of a value, but not the cells that do not fit it.
			if k.Kind != "" && k.reader.Traits&(k.reading.Values|cell.NoValue) != 0 {
				trimmed = nil
			}
			k.spelling = trimmed
		}
	}
	switch {
	case len(text) == 0:
		k.spelling = nil
		return key, true
	case k.reading.Kind == AsText:
		return keybytes.AppendText(key, k.collated(text)), false
	case k.reader.Traits&k.reading.Values == 0:
		return key, true
	case k.reading.Kind == AsTime:
		key = keybytes.AppendWord(key, k.reader.Second)
	}
	return keybytes.AppendDecimal(key, &k.reader.Number), false
}

// maybeSpace spares most cells the call that trims them.
func maybeSpace(b byte) bool { return b <= ' ' || b > '~' }

// collated returns a text whose bytes have the order that the key asks for.
func (k *keyer) collated(text []byte) []byte {
	if k.NoCase {
		k.folded = appendFolded(k.folded[:0], text)
		text = k.folded
	}
	if k.Natural {
		k.spelling, k.natural = text, appendNatural(k.natural[:0], text)
		text = k.natural
	}
	return text
}

func appendFolded(folded, text []byte) []byte {
	if slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }) {
		return append(folded, cases.Fold().Bytes(text)...)
	}
	for _, b := range text {
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		folded = append(folded, b)
	}
	return folded
}

// appendNatural appends a text in which each whole number is a 0, which keeps its place
// among the other characters, and then the key of its value.
func appendNatural(natural, text []byte) []byte {
	if bytes.Count(text, []byte(":")) > 1 {
		if address, err := netip.ParseAddr(string(text)); err == nil { // IPv6, whose numbers are hexadecimal
			return append(append(natural, ':'), address.AsSlice()...)
		}
	}
	for len(text) > 0 {
		digits, rest := cutWholeNumber(text)
		if len(digits) == 0 {
			natural, text = append(natural, text[0]), text[1:]
			continue
		}
		value := decimal.Of(digits, nil)
		natural, text = keybytes.AppendDecimal(append(natural, '0'), &value), rest
	}
	return natural
}

// cutWholeNumber returns the digits that start a text, without any commas between thousands.
func cutWholeNumber(text []byte) (digits, rest []byte) {
	digits, rest = decimal.CutDigits(text)
	for mayGoOn := len(digits) > 0 && len(digits) <= 3; mayGoOn && bytes.HasPrefix(rest, []byte(",")); {
		group, after := decimal.CutDigits(rest[1:])
		if mayGoOn = len(group) == 3; mayGoOn {
			digits, rest = slices.Concat(digits, group), after
		}
	}
	return digits, rest
}
