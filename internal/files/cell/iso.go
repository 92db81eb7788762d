package cell

import (
	"time"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/sorting/keybytes"
)

// readISO is the fast path for the times that programs write: 2024-05-31, and then
// perhaps T09:30, :15, .25 and an offset. Unlike package time, it takes a leap second,
// the hour 24, and a fraction of any length.
func (r *Reader) readISO(text []byte) Traits {
	const date, clock, seconds = "0000-00-00", "T00:00", ":00"
	if !startsLike(text, date) {
		return 0
	}
	year, month, day := valueOf(text[:4]), time.Month(valueOf(text[5:7])), valueOf(text[8:10])
	var hour, minute, second, offset int
	traits, rest := Time|Dated|Unzoned, text[len(date):]
	r.Number = keybytes.Decimal{}
	if len(rest) > 0 {
		if rest[0] != 'T' && rest[0] != ' ' || !startsLike(rest[1:], clock[1:]) {
			return 0
		}
		if traits |= ISOWithT; rest[0] == ' ' {
			traits ^= ISOWithT | ISOWithSpace
		}
		hour, minute, rest = valueOf(rest[1:3]), valueOf(rest[4:6]), rest[len(clock):]
		if startsLike(rest, seconds) {
			second, rest = valueOf(rest[1:3]), r.readFraction(rest[len(seconds):])
		}
	}
	if len(rest) > 0 {
		if string(rest) != "Z" || len(text) != len(date+clock+seconds+"Z") {
			traits |= NotISO
		}
		var ok bool
		if offset, rest, ok = cutOffset(rest); !ok || len(rest) > 0 {
			return 0
		}
		traits ^= Unzoned | Zoned
	}
	midnight := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	const shortestMonth = 28
	isDate := month >= time.January && month <= time.December && day >= 1 && (day <= shortestMonth || midnight.Day() == day)
	if isClock := hour < 24 && minute < 60 && second <= 60 || hour == 24 && minute+second == 0; !isDate || !isClock {
		return 0
	}
	r.setInstant(midnight.Unix()/60+int64(60*hour+minute-offset), second)
	return traits
}

// startsLike reports whether text starts with a pattern, in which 0 is any digit.
func startsLike(text []byte, pattern string) bool {
	if len(text) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] == '0' && !isDigit(text[i]) || pattern[i] != '0' && text[i] != pattern[i] {
			return false
		}
	}
	return true
}

// readFraction reads the fraction of a second that text may start with, and returns the rest.
func (r *Reader) readFraction(text []byte) []byte {
	if !startsLike(text, ".0") && !startsLike(text, ",0") {
		return text
	}
	digits, rest := decimal.CutDigits(text[1:])
	r.Number = decimal.Of(nil, digits)
	return rest
}

// cutOffset reads Z, or such as +01:00, -0700 or +1, as minutes east of UTC.
func cutOffset(text []byte) (minutes int, rest []byte, ok bool) {
	if text[0] != '+' && text[0] != '-' {
		return 0, text[1:], text[0] == 'Z'
	}
	hours, rest := decimal.CutDigits(text[1:])
	if len(hours) == len("0700") {
		hours, minutes = hours[:2], valueOf(hours[2:])
	} else if startsLike(rest, ":00") {
		minutes, rest = valueOf(rest[1:3]), rest[3:]
	}
	ok = len(hours) > 0 && len(hours) <= 2 && valueOf(hours) < 24 && minutes < 60
	if minutes += 60 * valueOf(hours); text[0] == '-' {
		minutes = -minutes
	}
	return minutes, rest, ok
}

// setInstant takes the minutes since 1970, and a second of the next.
func (r *Reader) setInstant(minutes int64, second int) {
	const earliest = -1971 * 366 * 24 * 60 // before the year 0, in any zone
	const withLeapSecond = 61
	r.Second = uint64((minutes-earliest)*withLeapSecond + int64(second))
}
