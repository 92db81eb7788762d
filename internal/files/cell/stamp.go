package cell

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// A stamp is the parts of a date and a time, in whatever order they came.
type stamp struct {
	reader *Reader

	numbers        [3][]byte // of the date
	count          int
	mark           byte // between the first two numbers
	month, weekday int  // from 0 if they are named, or else -1
	afterMonth     byte // the mark between that name and a number

	clock    []byte
	meridiem string
	zone     Traits
	offset   int // in minutes
}

var (
	months   = strings.Fields("January February March April May June July August September October November December")
	weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
	fillers  = strings.Fields("T at of st nd rd th")

	// zones are those of RFC 5322, section 4.3, in hours east of UTC.
	zones = map[string]int{
		"Z": 0, "UT": 0, "UTC": 0, "GMT": 0,
		"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	}
)

// scan finds the parts of a text, and reports whether it has no others.
func (s *stamp) scan(text []byte) bool {
	s.reader.Number = keybytes.Decimal{}
	var mark byte // the last one since a part
	afterClock := false
	text, _, _ = bytes.Cut(text, []byte(" m=")) // Go prints its monotonic clock too
	for rest := text; len(rest) > 0; {
		var ok bool
		switch c := rest[0]; {
		case s.zone != 0 && isRemark(rest):
			return true
		case isDigit(c):
			hadClock := s.clock != nil
			rest, ok = s.scanDigits(rest, mark)
			mark, afterClock = 0, !hadClock && s.clock != nil
		case isLetter(c):
			rest, ok = s.scanWord(rest)
			mark = 0
			if before := text[len(text)-len(rest)-1]; before == 'T' && s.clock == nil {
				mark = 'T'
			}
		case s.clock != nil && (afterClock || mark == ' ') && (c == '+' || c == '-' && (s.count > 0 || len(s.clock) > len("09:00"))):
			// Without a date or seconds, 09:00-10:00 is a range and not an offset.
			s.offset, rest, ok = cutOffset(rest)
			s.zone = Zoned
		case c == '-' && len(rest) == len(text): // a sign, as in -1:30
			return false
		default:
			ok = strings.IndexByte(" ,./-:_'[]@", c) >= 0 || c == '(' && s.clock != nil
			if c != ' ' || mark == 0 || mark == ',' {
				mark = c
			}
			rest = rest[1:]
		}
		if !ok {
			return false
		}
	}
	return true
}

// isRemark reports whether text may follow a zone, as (PDT) or [Europe/Oslo] does.
func isRemark(text []byte) bool {
	return strings.IndexByte(" ()[]", text[0]) >= 0 && !slices.ContainsFunc(text, isDigit)
}

func (s *stamp) scanDigits(text []byte, mark byte) (rest []byte, ok bool) {
	digits, rest := decimal.CutDigits(text)
	isExifDate := mark == ':' && s.count == 1 && s.month < 0 // 2024:05:31
	hasMinutes := len(digits) <= 3 && startsLike(rest, ":00") && !isExifDate
	isAfterDate := mark == ' ' && s.count+raw.OneIf[int](s.month >= 0) == len(s.numbers)
	isBasic := mark == 'T' && s.count > 0 || isAfterDate && len(digits) == len("0930")
	isDotted := startsLike(rest, ".00") && (isAfterDate || startsWithMeridiem(rest[len(".00"):])) // 9.30am
	if s.clock == nil && (hasMinutes || startsWithMeridiem(rest) || isBasic || isDotted) {
		for n := 0; startsLike(rest, ":00") || isDotted && n < 2 && startsLike(rest, ".00"); n++ {
			rest = rest[len(":00"):]
		}
		if s.clock = text[:len(text)-len(rest)]; isDotted {
			s.clock = bytes.ReplaceAll(s.clock, []byte("."), []byte(":"))
		}
		if isListed := len(s.clock) <= len("09:30") && startsLike(rest, ","); !isListed {
			rest = s.reader.readFraction(rest)
		}
		s.meridiem, rest = cutMeridiem(rest)
		return rest, len(rest) == 0 || !isDigit(rest[0])
	}
	switch {
	case s.count == len(s.numbers), s.count == 2 && s.month < 0 && mark != s.mark:
		return nil, false
	case s.count == 0 && s.month >= 0:
		s.afterMonth = mark
	case s.count == 1 && strings.IndexByte("-/.:", mark) >= 0:
		s.mark = mark
	}
	s.numbers[s.count] = digits
	s.count++
	return rest, len(digits) <= len("20240531")
}

func startsWithMeridiem(text []byte) bool {
	meridiem, _ := cutMeridiem(text)
	return meridiem != ""
}

// cutMeridiem reads the AM or PM that text may start with.
func cutMeridiem(text []byte) (meridiem string, rest []byte) {
	word, rest := span(trimSpaces(text), func(b byte) bool { return isLetter(b) || b == '.' })
	if len(word) < len("am") {
		return "", text
	}
	switch indexFold([]string{"am", "a.m.", "pm", "p.m."}, word) {
	case 0, 1:
		return "AM", rest
	case 2, 3:
		return "PM", rest
	default:
		return "", text
	}
}

func (s *stamp) scanWord(text []byte) (rest []byte, ok bool) {
	word, rest := span(text, isLetter)
	if month := indexByPrefix(months, word); month >= 0 && s.month < 0 {
		s.month = month
		return rest, s.mark != '-' // 10-12 Oct is a range of days
	} else if weekday := indexByPrefix(weekdays, word); weekday >= 0 && s.weekday < 0 {
		s.weekday = weekday
	} else if indexFold(fillers, word) >= 0 {
		return rest, s.count > 0 || s.month >= 0 || s.weekday >= 0
	} else {
		return rest, s.setZone(word)
	}
	return rest, true
}

func (s *stamp) setZone(name []byte) bool {
	if s.clock == nil || s.zone != 0 {
		return false
	}
	hours, isKnown := zones[strings.ToUpper(raw.String(name))]
	if s.zone, s.offset = Zoned, 60*hours; !isKnown {
		s.zone = UnknownZone
	}
	capitals, _ := span(name, isUpper)
	const longest = len("ACWST")
	return isKnown || len(capitals) == len(name) && len(name) <= longest
}

// indexByPrefix returns the name that starts with a word of three letters or more, or -1.
func indexByPrefix(names []string, word []byte) int {
	if len(word) < len("Jan") {
		return -1
	}
	return slices.IndexFunc(names, func(name string) bool {
		return len(word) <= len(name) && strings.EqualFold(name[:len(word)], raw.String(word))
	})
}
