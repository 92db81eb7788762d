package stream

import (
	"cmp"
	"fmt"
	"strconv"
)

// An Origin is a line of one of the inputs.
type Origin struct {
	Input int // counted from 0
	Name  string
	Line  int64 // counted from 1
}

// A Place is some text and where it stands, kept for a message. The zero Place is none.
type Place struct {
	Origin
	Text string
}

// At returns the place of some text, a number of lines below o.
func (o Origin) At(below int, text []byte) Place {
	o.Line += int64(below)
	return Place{o, string(text)}
}

// Exists reports whether p is a place.
func (p Place) Exists() bool { return p.Line > 0 }

// Compare orders places as they come in the inputs.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Input, q.Input), cmp.Compare(p.Line, q.Line))
}

// First returns the earlier of two places, or the one that exists.
func First(p, q Place) Place {
	if !p.Exists() || q.Exists() && q.Compare(p) < 0 {
		return q
	}
	return p
}

// Fail returns an error at p, whose cause completes a sentence about the text.
func (p Place) Fail(cause error) error {
	return fmt.Errorf("reading %s: line %d: %s %w", p.Name, p.Line, Quote(p.Text), cause)
}

// Note is like Fail, for a remark that does not stop the work.
func (p Place) Note(remark string) string {
	return fmt.Sprintf("%s: line %d: %s %s", p.Name, p.Line, Quote(p.Text), remark)
}

// Quote makes text from a file short and safe to print.
func Quote(text string) string {
	const limit = 60 // bytes, which leave room on a line for the rest of a message
	if len(text) > limit {
		return strconv.Quote(text[:limit]) + "..."
	}
	return strconv.Quote(text)
}

// Clip returns as much of a text as tells it from others and serves a message, so that a long
// one need not be kept.
func Clip(text []byte) []byte {
	const most = 1 << 10
	return text[:min(len(text), most)]
}

// A Tally counts the lines of some sort, and keeps the first.
type Tally struct {
	Count int64
	First Place
}

// Add counts a line, given as for [Origin.At]. It must follow those counted so far.
func (t *Tally) Add(o *Origin, below int, text []byte) {
	t.Count++
	if t.Count == 1 {
		t.First = o.At(below, Clip(text))
	}
}

// Merge adds the lines of another tally.
func (t *Tally) Merge(other Tally) {
	t.Count, t.First = t.Count+other.Count, First(t.First, other.First)
}

// Note returns a remark on the first line, with the number of the others.
func (t Tally) Note(remark string) string {
	if t.Count > 1 {
		remark += fmt.Sprintf(" (and %d more like it)", t.Count-1)
	}
	return t.First.Note(remark)
}
