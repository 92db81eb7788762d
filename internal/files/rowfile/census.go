package rowfile

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Census counts the cells of a key's column, by what they hold.
type Census struct {
	// AsText reports that numbers were keyed as text, since the first rows had some.
	AsText bool

	Numbers stream.Tally
	Blanks  int64 // words such as NULL, if they were keyed as missing
	Times   Times
	Texts   int64 // all the rest, but for empty cells and NA
	// Samples are the first of the Texts.
	Samples []stream.Place
}

// maxSamples tell what the texts of a column are like, and cost a chunk next to nothing.
const maxSamples = 16

func (c *Census) merge(other Census) {
	c.AsText = c.AsText || other.AsText
	c.Numbers.Merge(other.Numbers)
	c.Times.merge(other.Times)
	c.Blanks += other.Blanks
	c.Texts += other.Texts
	c.Samples = append(c.Samples, other.Samples...)
	slices.SortFunc(c.Samples, stream.Place.Compare)
	c.Samples = c.Samples[:min(len(c.Samples), maxSamples)]
}

// others returns the number of cells that are neither numbers nor missing.
func (c *Census) others() int64 { return c.Texts + c.Times.Count }

// refusal returns an error if the order of text would be a surprise for a column. Unless
// all of it has been counted, a few texts prove nothing.
func (c *Census) refusal(key Key, isWhole bool) error {
	if key.Kind != "" || c.others() == 0 {
		return nil
	}
	in, asText := "in column "+stream.Quote(key.Column), key.flag(AsText)+" sorts the column as text"
	date, unlikeDate := c.Times.unlike()
	switch worst, cell := c.disguise(); {
	case worst == localDate:
		return cell.Fail(fmt.Errorf("%s is a date or time that does not sort as text: write it as 2024-05-31 or 09:30, or else %s", in, asText))
	case worst == decimalComma:
		return cell.Fail(fmt.Errorf("%s has a decimal comma: --decimal-comma reads it as a number, and %s", in, asText))
	case worst == ornament:
		return cell.Fail(fmt.Errorf("%s is not a plain number: %s reads it as in $1,234.5, --decimal-comma as in 1.234,5, and %s",
			in, key.flag(AsNumber), asText))
	case isWhole && c.Numbers.Count > c.others():
		return c.firstOther().Fail(fmt.Errorf("%s is not a number, though %d cells are: %s puts such cells last, and %s",
			in, c.Numbers.Count, key.flag(AsNumber), asText))
	case isWhole && unlikeDate.Exists() && c.Times.Count > c.Texts:
		return unlikeDate.Fail(fmt.Errorf("%s is not written like %s, so the two do not sort as text: write them alike, or else %s",
			in, stream.Quote(date.Text), asText))
	default:
		return nil
	}
}

// disguise returns the worst disguise among the samples and the first cell that has it,
// if at least half of them have one.
func (c *Census) disguise() (worst disguise, first stream.Place) {
	disguised := 0
	for _, sample := range c.Samples {
		d := disguiseOf([]byte(sample.Text))
		if d != noDisguise {
			disguised++
		}
		if d > worst {
			worst, first = d, sample
		}
	}
	if 2*disguised < len(c.Samples) {
		return noDisguise, stream.Place{}
	}
	return worst, first
}

func (c *Census) firstOther() stream.Place {
	if len(c.Samples) == 0 {
		return c.Times.First
	}
	return stream.First(c.Times.First, c.Samples[0])
}

// kind returns what the cells of a column are.
func (c *Census) kind(key Key) Kind {
	switch {
	case key.Kind != "":
		return key.Kind
	case c.others() > 0:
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
