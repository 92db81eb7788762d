package cell

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/machine/raw"
)

// readTime reads a date, a time of day or both, in any usual spelling. It finds their
// parts, puts those in one order, and has package time parse that.
func (r *Reader) readTime(text []byte) Traits {
	if traits := r.readISO(text); traits != 0 {
		return traits
	}
	s := stamp{reader: r, month: -1, weekday: -1}
	if !s.scan(text) {
		return 0
	}
	day, dateTraits := s.date()
	clock, clockTraits, ok := s.timeOfDay(dateTraits == Dateless)
	if dateTraits == 0 || !ok || s.isBare() && !r.IsTime {
		return 0
	}
	r.setInstant(day.Unix()/60+int64(clock/time.Minute)-int64(s.offset), int(clock%time.Minute/time.Second))
	traits := Time | dateTraits | clockTraits | cmp.Or(s.zone, Unzoned)
	if isYearAndMonth := len(text) == len("2024-05") && startsLike(text, "0000-00"); !isYearAndMonth {
		traits |= NotISO
	}
	return traits
}

// isBare reports whether the stamp is only digits, or only names, as much else is.
func (s *stamp) isBare() bool {
	return s.clock == nil && (s.count == 0 || s.month < 0 && s.mark == 0)
}

// date returns the midnight that starts the stamp's day, or no traits if it has none.
// Without a year, that is in the year 0, which has a leap day.
func (s *stamp) date() (time.Time, Traits) {
	first, second, third := s.numbers[0], s.numbers[1], s.numbers[2]
	one, noYear := []byte("1"), []byte("0000")
	switch {
	case s.month >= 0:
		return s.dateWithName([]byte(months[s.month][:3]))
	case s.count == 0 && s.weekday >= 0:
		const firstMonday = 3
		return time.Date(0, time.January, firstMonday+s.weekday, 0, 0, 0, 0, time.UTC), Weekly
	case s.count == 0 && s.clock != nil:
		day, _ := s.parseDate(noYear, one, one)
		return day, Dateless
	case s.count == 1 && len(first) == len("20240531"):
		return s.parseDate(first[:4], first[4:6], first[6:])
	case s.count == 1 && len(first) == 4 && s.clock == nil:
		return s.parseDate(first, one, one)
	case s.count == 2 && len(first) == 4 && s.clock == nil && (s.mark == '-' || s.mark == '/'):
		return s.parseDate(first, second, one)
	case s.count == 2 && len(second) == 4 && s.clock == nil && (s.mark == '-' || s.mark == '/'):
		return s.parseDate(second, first, one)
	case s.count < 3 || s.mark == 0:
		return time.Time{}, 0
	case len(first) == 4:
		return s.parseDate(first, second, third)
	case s.mark == '.' && len(third) == 2 && len(first)+len(second) < 4: // a version such as 1.2.10
		return time.Time{}, 0
	default:
		return s.dateWithYearLast()
	}
}

func (s *stamp) dateWithName(month []byte) (time.Time, Traits) {
	first, second, one := s.numbers[0], s.numbers[1], []byte("1")
	switch {
	case s.count == 3, s.mark == '-' && s.afterMonth != 0 && s.afterMonth != '-' && len(second) == 2: // Oct 10-12 is a range
		return time.Time{}, 0
	case s.count == 2 && len(first) == 4:
		return s.parseDate(first, month, second)
	case s.count == 2:
		return s.parseDate(second, month, first)
	case len(first) == 4, s.afterMonth == '\'':
		return s.parseDate(first, month, one)
	case len(first) == 2 && s.afterMonth == '-' && s.clock == nil: // a spreadsheet's month and year
		day, traits := s.parseDate(first, month, one)
		return day, traits | DoubtfulYear
	case s.count == 0:
		first = one
	}
	day, traits := s.parseDate([]byte("0000"), month, first)
	if traits == 0 {
		return day, 0
	}
	return day, Yearless
}

func (s *stamp) dateWithYearLast() (day time.Time, traits Traits) {
	first, second, year := s.numbers[0], s.numbers[1], s.numbers[2]
	const december = 12
	order := EitherFirst
	switch a, b := valueOf(first), valueOf(second); {
	case a > december:
		order = DayFirst
	case b > december:
		order = MonthFirst
	case a == b:
		order = 0
	}
	if order == DayFirst || order == EitherFirst && s.reader.DayFirst {
		first, second = second, first
	}
	if day, traits = s.parseDate(year, first, second); traits == 0 {
		return day, 0
	}
	if len(year) == 2 && s.mark == '-' {
		traits |= DoubtfulYear
	}
	return day, traits | order
}

// parseDate takes a year of two or four digits, and a month's number or short name.
func (s *stamp) parseDate(year, month, day []byte) (time.Time, Traits) {
	layouts, traits := [2]string{"2006 1 2", "2006 Jan 2"}, Dated
	if len(year) == 2 {
		// Package time starts the 1900s at 69. Few files look further ahead than 2039.
		if layouts = [2]string{"06 1 2", "06 Jan 2"}; valueOf(year) >= 69 {
			traits |= LastCentury
		} else if valueOf(year) >= 40 {
			traits |= AnyCentury
		}
	}
	text := append(append(s.reader.buffer[:0], year...), ' ')
	s.reader.buffer = append(append(append(text, month...), ' '), day...)
	midnight, err := time.Parse(layouts[raw.OneIf[int](isLetter(month[0]))], raw.String(s.reader.buffer))
	if err != nil {
		return midnight, 0
	}
	return midnight, traits
}

// timeOfDay returns the time since midnight. Without a date, that may be more than a day.
func (s *stamp) timeOfDay(isDateless bool) (_ time.Duration, traits Traits, ok bool) {
	if s.clock == nil {
		return 0, 0, true
	}
	colons := bytes.Count(s.clock, []byte(":"))
	hours, rest := decimal.CutDigits(s.clock)
	text, layouts, days := s.clock, []string{"1504", "15:04", "15:04:05"}, 0
	switch {
	case colons >= len(layouts):
		return 0, 0, false
	case s.meridiem == "AM", s.meridiem == "PM" && valueOf(hours) <= 12: // some write 13:00 PM
		text, layouts = append(append(s.reader.buffer[:0], text...), s.meridiem...), []string{"3PM", "3:04PM", "3:04:05PM"}
	case len(hours) == len("150405"):
		layouts[0] = "150405"
	case isDateless && valueOf(hours) > 24, valueOf(hours) == 24:
		days = valueOf(hours) / 24
		text = slices.Concat([]byte{byte('0' + valueOf(hours)%24/10), byte('0' + valueOf(hours)%24%10)}, rest)
	}
	if colons == 2 {
		traits = WithSeconds
	} else if days > 0 && isDateless {
		traits = LongClock
	}
	t, err := time.Parse(layouts[colons], raw.String(text))
	return t.AddDate(0, 0, days).Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)), traits, err == nil
}
