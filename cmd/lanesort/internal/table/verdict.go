package table

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/files/cell"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Reading says how the cells of a column become keys.
type Reading struct {
	Kind Kind
	cell.Style
	Values cell.Traits // the cells that have a value; for text, all but the empty ones do
}

// A judge settles the reading of a column by its census.
type judge struct {
	*Census
	key          Key
	decimalComma bool // as the user said
	delimiter    byte // or 0, if there is one column
}

// verdict returns the most specific reading that all the cells fit. If they leave that in
// doubt, it returns the likeliest, and an error that says how to settle it.
func (j judge) verdict() (Reading, error) {
	switch amounts, times, words := j.has(cell.Amount), j.has(cell.Time), j.has(cell.Word); {
	case j.key.Kind == AsText:
		return Reading{Kind: AsText}, nil
	case j.key.Kind == AsTime, j.key.Kind == "" && times && !amounts && !words:
		return j.times()
	case j.key.Kind == AsNumber, !times && !words && (amounts || !j.has(cell.NoValue)) && !j.hasCodes():
		return j.numbers()
	default:
		return Reading{Kind: AsText}, j.checkText()
	}
}

// hasCodes reports whether the letters that follow some digits are no unit, as in 12A and 3F.
func (j judge) hasCodes() bool {
	_, other := j.twoUnits()
	return j.has(cell.Code) && other.Exists()
}

// stop returns an error about a cell, which the format completes.
func (j judge) stop(p stream.Place, format string, args ...any) error {
	return p.Fail(fmt.Errorf("in column %s %s", stream.Quote(j.key.Column), fmt.Sprintf(format, args...)))
}

func (j judge) orText() string { return j.key.flag("text") + " sorts the column as text" }

// checkText refuses a column of text that a reader would take for numbers or times.
func (j judge) checkText() error {
	const filled = cell.Amount | cell.Time | cell.Word
	numeric := cell.Amount
	if j.hasCodes() {
		numeric &^= cell.Code | cell.Size
	}
	outweighs := func(class cell.Traits) bool {
		count, others := j.of(class).Count, j.of(filled&^class).Count
		isPlaceholder := others > 1 && others == j.of(cell.Word).Count && !j.Words.Other.Exists()
		return others > 0 && count > others || count > 0 && isPlaceholder
	}
	isInOrderAsText := !j.has(cell.NotISO) && (!j.has(cell.ISOWithT) || !j.has(cell.ISOWithSpace))
	switch {
	case outweighs(numeric):
		return j.stop(j.of(filled&^numeric).First, "is not a number, though %d cells are: %s puts such cells last, and %s",
			j.of(numeric).Count, j.key.flag("number"), j.orText())
	case outweighs(cell.Time) && !isInOrderAsText:
		return j.stop(j.of(filled&^cell.Time).First, "is not a date or time, though %d cells are: %s puts such cells last, and %s",
			j.of(cell.Time).Count, j.key.flag("time"), j.orText())
	default:
		return nil
	}
}

// checkSome refuses a column that has values, but none of the type that the user gave.
func (j judge) checkSome(r Reading) error {
	if others := j.of((cell.Amount | cell.Time | cell.Word) &^ r.Values); !j.has(r.Values) && others.Count > 0 {
		return j.stop(others.First, "is not a %s, nor is any other cell, or their units differ: %s", r.Kind, j.orText())
	}
	return nil
}

// manyGroups is so many cells such as 1,234 that a column of decimal commas would also
// have had one with fewer places.
const manyGroups = 10

func (j judge) numbers() (Reading, error) {
	r := Reading{Kind: AsNumber, Values: cell.Amount}
	r.DecimalComma = j.decimalComma || j.has(cell.DecimalComma)
	if j.Units.Other.Exists() || j.Units.First.Exists() && j.has(cell.Size) {
		r.Values &^= cell.Measure | cell.Code
	}
	point, comma := j.of(cell.DecimalPoint).First, j.of(cell.DecimalComma).First
	unit, otherUnit := j.twoUnits()
	isSettled := r.DecimalComma || point.Exists()
	// Whoever writes decimal commas seldom parts cells by commas, and usually by semicolons.
	// Money seldom has three places.
	commas, points := j.of(cell.EitherComma), j.of(cell.EitherPoint)
	isCommaInDoubt := commas.Count > 0 && j.has(cell.Unmarked|cell.EitherPoint) && (j.delimiter != ',' || commas.Count < manyGroups)
	isPointInDoubt := points.Count > 0 && j.has(cell.Unmarked) && (j.delimiter == ';' || j.has(cell.Money))
	inDoubt := commas
	if !isCommaInDoubt {
		inDoubt = points
	}
	switch {
	case point.Exists() && j.decimalComma:
		return r, j.stop(point, "has a decimal point, but --decimal-comma was given")
	case point.Exists() && comma.Exists():
		return r, j.stop(comma, "has a decimal comma, but %s has a decimal point: write them alike, or else %s", stream.Quote(point.Text), j.orText())
	case j.key.Kind == AsNumber:
		return r, j.checkSome(r)
	case j.has(cell.Size) && !j.has(cell.Money|cell.Measure) && (otherUnit.Exists() || len(j.Sizes.First.Part) == 1):
		return r, j.stop(j.Sizes.First.Place, "may be a size or a label: %s reads it as a number, and %s", j.key.flag("number"), j.orText())
	case otherUnit.Exists():
		return r, j.stop(otherUnit, "does not have the unit of %s: %s sorts by the digits, and %s", stream.Quote(unit.Text), j.key.flag("natural"), j.orText())
	case !isSettled && (isCommaInDoubt || isPointInDoubt):
		return r, j.stop(inDoubt.First, "has two readings: %s reads it as in 1,234.5, and --decimal-comma as in 1.234,5", j.key.flag("number"))
	default:
		return r, nil
	}
}

// clashes are the pairs of traits whose times cannot be compared. A guess is needed for
// some, which the user's :time allows.
var clashes = []struct {
	one, other cell.Traits
	isGuess    bool
	cause      string
}{
	{cell.Unzoned, cell.Zoned, false, "has no time zone, but %s has one"},
	{cell.DayFirst, cell.MonthFirst, false, "is a date with the day first, but %s has the month first"},
	{cell.Yearless | cell.Weekly | cell.Dateless, cell.Dated, false, "has no year, but the date %s has one"},
	{cell.Weekly | cell.Dateless, cell.Yearless, false, "has no month, but the date %s has one"},
	{cell.Dateless, cell.Weekly, false, "has no day, but %s has one"},
	{cell.LongClock, cell.WithSeconds, true, "may be minutes and seconds, beside the time %s"},
	{cell.AnyCentury, cell.LastCentury, true, "may or may not be of the century of the date %s"},
}

func (j judge) times() (Reading, error) {
	r, key := Reading{Kind: AsTime, Values: cell.Time}, j.key
	r.IsTime, r.DayFirst = key.Kind == AsTime, key.DayFirst || !key.MonthFirst && j.has(cell.DayFirst)
	for _, clash := range clashes {
		isAllowed := clash.isGuess && r.IsTime
		if j.has(clash.one) && j.has(clash.other) && !isAllowed {
			return r, j.stop(j.of(clash.one).First, clash.cause+": write them alike, or else %s", stream.Quote(j.of(clash.other).First.Text), j.orText())
		}
	}
	switch isOrderGiven := key.DayFirst || key.MonthFirst; {
	case j.has(cell.UnknownZone):
		return r, j.stop(j.of(cell.UnknownZone).First, "has a time zone whose offset is not known: write it as +01:00, or else %s", j.orText())
	case key.DayFirst && j.has(cell.MonthFirst):
		return r, j.stop(j.of(cell.MonthFirst).First, "is a date with the month first, but :dmy was given")
	case key.MonthFirst && j.has(cell.DayFirst):
		return r, j.stop(j.of(cell.DayFirst).First, "is a date with the day first, but :mdy was given")
	case !isOrderGiven && j.has(cell.EitherFirst) && !j.has(cell.DayFirst|cell.MonthFirst):
		return r, j.stop(j.of(cell.EitherFirst).First, "is a date with two readings: give %s or %s", key.flag("dmy"), key.flag("mdy"))
	case !r.IsTime && j.has(cell.DoubtfulYear):
		return r, j.stop(j.of(cell.DoubtfulYear).First, "is a date that may not end with its year: %s takes it to, and %s", key.flag("time"), j.orText())
	default:
		return r, j.checkSome(r)
	}
}
