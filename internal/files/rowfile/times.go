package rowfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// Dates are in order as text only among those with the same marks.
const (
	yearMarks = "-/." // after the year and the month
	hourMarks = "T _" // before the hour
)

// Places in 2024-05-31T09:30.
const (
	afterYear  = len("2024")
	afterMonth = len("2024-05")
	afterDay   = len("2024-05-31")
)

// isPaddedTime reports whether text is a date or a time that is in order as text.
func isPaddedTime(text []byte) bool { return isPaddedDate(text) || isPaddedClock(text) }

// isPaddedDate reports whether text starts as 2024-05-31 or 2024/05/31 does, and any hour
// has two digits and no AM or PM.
func isPaddedDate(text []byte) bool {
	const afterShortHour = len("2024-05-31 9")
	if len(text) < afterDay || text[afterYear] != text[afterMonth] || !isDigit(text[0]) || !isDigit(text[afterDay-1]) {
		return false
	}
	if strings.IndexByte(yearMarks, text[afterYear]) < 0 {
		return false
	}
	last := text[len(text)-1]
	return len(text) <= afterShortHour || text[afterShortHour] != ':' && last != 'm' && last != 'M'
}

// isPaddedClock reports whether text is like 09:30 or 09:30:15.5.
func isPaddedClock(text []byte) bool {
	return len(text) >= len("09:30") && text[2] == ':' && len(bytes.TrimLeft(text, "0123456789:.")) == 0
}

// Times counts the dates and times of a column that are padded with zeros.
type Times struct {
	stream.Tally
	ByYearMark [len(yearMarks)]stream.Tally
	ByHourMark [len(hourMarks)]stream.Tally
}

func (t *Times) add(origin *stream.Origin, line int, text []byte) {
	t.Add(origin, line, text)
	if len(text) < afterDay {
		return
	}
	if i := strings.IndexByte(yearMarks, text[afterYear]); i >= 0 {
		t.ByYearMark[i].Add(origin, line, text)
	}
	if len(text) > afterDay+1 && isDigit(text[afterDay+1]) {
		if i := strings.IndexByte(hourMarks, text[afterDay]); i >= 0 {
			t.ByHourMark[i].Add(origin, line, text)
		}
	}
}

func (t *Times) merge(other Times) {
	t.Merge(other.Tally)
	for i := range t.ByYearMark {
		t.ByYearMark[i].Merge(other.ByYearMark[i])
	}
	for i := range t.ByHourMark {
		t.ByHourMark[i].Merge(other.ByHourMark[i])
	}
}

// unlike returns two dates whose marks differ, the earlier cell first, if there are any.
func (t *Times) unlike() (first, second stream.Place) {
	for _, byMark := range [][]stream.Tally{t.ByYearMark[:], t.ByHourMark[:]} {
		var firsts []stream.Place
		for _, tally := range byMark {
			if tally.Count > 0 {
				firsts = append(firsts, tally.First)
			}
		}
		if len(firsts) > 1 {
			slices.SortFunc(firsts, stream.Place.Compare)
			return firsts[0], firsts[1]
		}
	}
	return stream.Place{}, stream.Place{}
}
