package rowfile

import (
	"bytes"
	"regexp"
	"unicode"

	"github.com/lanesort/lanesort/internal/files/decimal"
)

// The first byte of a cell's key. Those of numbers lie between the outer two, in either direction.
const (
	firstTag = 0x00
	textTag  = 0x80
	lastTag  = 0xff
)

// appendText appends a key that compares as text does, and starts no other. It ends in
// a 0, so a 0 or a 1 in the text becomes two bytes.
func appendText(key, text []byte) []byte {
	key = append(key, textTag)
	for _, b := range text {
		if b <= 1 {
			key = append(key, 1)
			b++
		}
		key = append(key, b)
	}
	return append(key, 0)
}

// isNoText reports whether a cell is missing in any column. Words such as None are
// missing only among numbers.
func isNoText(text []byte) bool { return len(text) == 0 || string(text) == "NA" }

func isNoNumber(text []byte) bool { return decimal.IsMissing(text) || decimal.IsNaN(text) }

func isDigit(b byte) bool { return b-'0' <= 9 }

// appendPlain appends a number without what people write around and inside it: a
// currency or percent sign, an accountant's brackets, and marks between thousands. It
// appends nothing if those marks are out of place.
func appendPlain(plain, text []byte, point byte) []byte {
	isOrnament := func(r rune) bool { return r == '%' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }
	start := len(plain)
	text = bytes.TrimFunc(text, isOrnament)
	for _, minus := range [][2]string{{"-", ""}, {"\u2212", ""}, {"(", ")"}} {
		if bytes.HasPrefix(text, []byte(minus[0])) && bytes.HasSuffix(text[len(minus[0]):], []byte(minus[1])) {
			plain = append(plain, '-')
			text = bytes.TrimFunc(text[len(minus[0]):len(text)-len(minus[1])], isOrnament)
			break
		}
	}
	whole, fraction, hasPoint := bytes.Cut(text, []byte{point})
	if bytes.ContainsAny(whole, thousandsMarks) {
		if !inThousands.Match(whole) {
			return plain[:start]
		}
		whole = bytes.Join(bytes.FieldsFunc(whole, func(r rune) bool { return !unicode.IsDigit(r) }), nil)
	}
	plain = append(plain, whole...)
	if hasPoint {
		plain = append(append(plain, '.'), fraction...)
	}
	return plain
}

const thousandsMarks = ",.' \u00a0\u202f\u2019"

// inThousands allows groups of two before the last, as in India.
var inThousands = regexp.MustCompile(`^\+?[1-9]\d{0,2}([` + thousandsMarks + `]\d{2,3})*[` + thousandsMarks + `]\d{3}$`)

// A disguise is a way for a cell to have an order that is not that of its text.
type disguise int

const (
	noDisguise disguise = iota
	ornament            // as in $1,234.50
	decimalComma
	localDate
)

const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

var otherDate = regexp.MustCompile(`(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(` +
	`\d\d?[/-]\d\d?[/-](\d\d|\d{4})|\d\d?\. ?\d\d?\. ?\d{4}|[0-3]\d\.[01]\d\.\d\d|\d\d?/\d{4}|` + // the year last
	`\d{4}[./-](\d[./-]\d\d?|\d\d[./-]\d)|\d{4}[./-]\d\d[./-]\d\d[ T]\d:\d\d(:\d\d)?|` + // no leading zeros
	`(\d\d?(st|nd|rd|th|\.)?[ /-]?|\d{4}[ /-])` + month + `\.?([ ,/-]*\d+)?|` + month + `\.?[ /-]+\d+(st|nd|rd|th)?|` +
	`\d:\d\d(:\d\d)?|.*\d:\d\d ?[ap]m)($|[ ,T])`)

func disguiseOf(text []byte) disguise {
	isNumber := func(point byte) bool {
		_, ok := decimal.Split(appendPlain(nil, text, point))
		return ok
	}
	switch {
	case isNumber('.'):
		return ornament
	case isNumber(','):
		return decimalComma
	case otherDate.Match(text):
		return localDate
	default:
		return noDisguise
	}
}
