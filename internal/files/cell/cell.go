// Package cell tells what the text of a cell is: a number, an amount, a time, a word for
// no value, or none of those. What one cell leaves open, such as whether 03/04 is in
// March, it reports as a trait, for the other cells of its column to settle.
package cell

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// Traits are a set of facts about a cell.
type Traits uint32

// A cell has exactly one of the first eight traits.
const (
	NoValue Traits = 1 << iota // empty, or such as NA
	Word                       // none of the others
	Bare                       // 1.5 or (1,250)
	Money                      // $1.2M
	Size                       // 640K or 3 GiB
	Measure                    // 5 kg, 12% or 2m3s
	Code                       // 12A, 5kg or 5 sq ft, whose letters may be no unit
	Time

	Zero         // a bare 0, which fits any unit
	DecimalPoint // 1.5 or 1,234,567
	DecimalComma // 1,5 or 1.234.567
	EitherPoint  // 1.234
	EitherComma  // 1,234
	Unmarked     // 12

	DayFirst    // 23/11/2021
	MonthFirst  // 11/23/2021
	EitherFirst // 03/04/2021, but not 03/03/2021
	Zoned
	Unzoned
	UnknownZone
	Dated        // it has a year
	Yearless     // Mar 5 10:00
	Weekly       // Mon 9am
	Dateless     // 9pm
	LastCentury  // a year from 69 to 99
	AnyCentury   // a year from 40 to 68, which may be of either
	DoubtfulYear // 21-03-05 or Mar-21, where the year may be elsewhere
	LongClock    // 59:30, which may be minutes and seconds
	WithSeconds  // 1:02:03
	ISOWithT     // 2024-05-31T09:30
	ISOWithSpace // 2024-05-31 09:30
	NotISO       // or with a fraction before its zone, or an offset: its text is not in order

	Amount = Bare | Money | Size | Measure | Code
)

// A Style says how to read a cell that has two readings.
type Style struct {
	DecimalComma bool
	DayFirst     bool
	// IsTime has the name of a month or a weekday, or only digits, read as a time.
	IsTime bool
}

// A Reader reads cells. Its fields describe the last, and may refer to that cell's text.
type Reader struct {
	Style
	Traits Traits
	Number keybytes.Decimal // an amount, or the fraction of a time's second
	Unit   []byte           // of an amount
	Second uint64           // of a time: it grows with the instant

	buffer []byte
}

// maxLength is more than any amount or time takes, with the name of its zone spelled out.
const maxLength = 80

// Read reads a cell that has no spaces around it.
func (r *Reader) Read(text []byte) Traits {
	r.Traits = r.classify(text)
	return r.Traits
}

func (r *Reader) classify(text []byte) (traits Traits) {
	switch {
	case len(text) == 0:
		return NoValue
	case r.IsTime:
		traits = r.readTime(text)
	case startsAsName(text) && !mayBeValue(text):
		return Word
	case len(text) < len("2024-05-31") || text[len("2024")] != '-':
		traits = r.readPlain(text)
	default:
		if traits = r.readISO(text); traits == 0 {
			traits = r.readPlain(text)
		}
	}
	if traits == 0 && (IsMissing(text) || decimal.IsNaN(text)) {
		return NoValue
	}
	if traits == 0 && !r.IsTime && mayBeValue(text) {
		if traits = r.readTime(text); traits == 0 {
			traits = r.readAmount(text)
		}
	}
	if traits == 0 {
		return Word
	}
	return traits
}

// startsAsName reports whether a text starts with a letter, but not as inf, NaN or null do.
func startsAsName(text []byte) bool {
	first := text[0] | ('a' - 'A')
	return isLetter(first) && first != 'i' && first != 'n'
}

// mayBeValue rules out most names, paths and hashes at a glance: by their lack of a digit,
// or by the first letters that come before one.
func mayBeValue(text []byte) bool {
	if len(text) > maxLength || text[0] == '/' {
		return false
	}
	if !slices.ContainsFunc(text, isDigit) {
		return false
	}
	before, rest := span(text, func(b byte) bool { return !isLetter(b) })
	word, rest := span(rest, isLetter)
	if !slices.ContainsFunc(rest, isDigit) || startsLike(text, "0000-00-00 ") { // any zone may follow the latter
		return true
	}
	hasPower := bytes.HasSuffix(text, []byte("m2")) || bytes.HasSuffix(text, []byte("m3"))
	mayBeCurrency := isUpper(word[0]) && (len(word) == len("USD") || len(word) < len("USD") && !isDigit(rest[0]))
	isLabel := len(before) == 0 && len(word) == 1 // such as e5
	return mayBeCurrency || hasPower || !isLabel && wordsBeforeDigits[startOf(word)]
}

// wordsBeforeDigits are the starts of the words that amounts and times have before a digit.
var wordsBeforeDigits = func() map[[3]byte]bool {
	starts := map[[3]byte]bool{}
	others := strings.Fields("e h m s ms us ns kr rs am pm") // an exponent, durations, currencies and meridiems
	for _, word := range slices.Concat(months, weekdays, fillers, slices.Collect(maps.Keys(zones)), others) {
		starts[startOf([]byte(word))] = true
	}
	return starts
}()

func startOf(word []byte) (start [3]byte) {
	for i := range min(len(word), len(start)) {
		start[i] = word[i] | ('a' - 'A')
	}
	return start
}

// missingWords are what pandas, R, SAS, databases and people write for no value.
var missingWords = strings.Fields(`na n/a n.a. #n/a #na <na> null (null) none nil nat \n ? - -- . – —`)

// IsMissing reports whether text stands for no value where a number is expected.
func IsMissing(text []byte) bool {
	if len(text) == 0 {
		return true
	}
	first, last := text[0], text[len(text)-1]
	if first == '#' && (last == '!' || last == '?') {
		return !bytes.ContainsAny(text, " abcdefghijklmnopqrstuvwxyz") // a spreadsheet's error, such as #DIV/0!
	}
	return len(text) <= len("(null)") && indexFold(missingWords, text) >= 0
}

// indexFold returns where a word is in a list, in any letter case, or else -1.
func indexFold(list []string, word []byte) int {
	return slices.IndexFunc(list, func(item string) bool {
		return len(item) == len(word) && strings.EqualFold(item, raw.String(word))
	})
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

func isLetter(b byte) bool { return b|('a'-'A')-'a' <= 'z'-'a' }

// trimSpaces returns text without the spaces that it starts with.
func trimSpaces(text []byte) []byte {
	if _, text = span(text, func(b byte) bool { return b == ' ' }); len(text) > 0 && text[0] >= utf8.RuneSelf {
		return bytes.TrimLeft(text, spaces)
	}
	return text
}

// span parts text after its first bytes that pass a test.
func span(text []byte, passes func(byte) bool) (start, rest []byte) {
	n := 0
	for n < len(text) && passes(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// valueOf returns the number that a few digits spell.
func valueOf(digits []byte) (value int) {
	for _, digit := range digits {
		value = 10*value + int(digit-'0')
	}
	return value
}
