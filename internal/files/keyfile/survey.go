package keyfile

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Survey is what parsing has found. Those of parts of the inputs merge in any order.
type Survey struct {
	Array npy.Header // of the first input, if it is binary, but little-endian
	Keys  int64

	// The first number of each sort that bears on an inferred type.
	Negative, OverInt64, Float stream.Place
	Inexact                    stream.Place // an integer that float64 would round
	Truncated                  stream.Place // a float whose last digits are lost

	Blanks, Missing, Comments stream.Tally
	Kept                      []stream.Place // the comments, if they are wanted
}

func (s *Survey) merge(other Survey) {
	if s.Array.Size == 0 {
		s.Array = other.Array
	}
	s.Keys += other.Keys
	s.Negative = stream.First(s.Negative, other.Negative)
	s.OverInt64 = stream.First(s.OverInt64, other.OverInt64)
	s.Float = stream.First(s.Float, other.Float)
	s.Inexact = stream.First(s.Inexact, other.Inexact)
	s.Truncated = stream.First(s.Truncated, other.Truncated)
	s.Blanks.Merge(other.Blanks)
	s.Missing.Merge(other.Missing)
	s.Comments.Merge(other.Comments)
	s.Kept = append(s.Kept, other.Kept...)
}

func (s *Survey) inferType() (Type, error) {
	cause := s.Float
	if s.Negative.Exists() && s.OverInt64.Exists() {
		cause = stream.First(cause, slices.MaxFunc([]stream.Place{s.Negative, s.OverInt64}, stream.Place.Compare))
	}
	switch {
	case cause.Exists() && s.Inexact.Exists():
		where := fmt.Sprint("line ", cause.Line)
		if cause.Input != s.Inexact.Input {
			where += " of " + cause.Name
		}
		return Type{}, s.Inexact.Fail(fmt.Errorf("would be rounded, because %s on %s makes the keys float64: choose a type with --type, or keep every digit with --by 1",
			stream.Quote(cause.Text), where))
	case cause.Exists():
		return TypeOf[float64](), nil
	case s.OverInt64.Exists():
		return TypeOf[uint64](), nil
	default:
		return TypeOf[int64](), nil
	}
}

// Notes tell the user of whatever in the inputs is not in the output.
func (n *Numbers) Notes() (notes []string) {
	s, skipped := &n.survey, "skipped"
	if n.opts.KeepSkipped {
		skipped = "kept on top"
	}
	for _, titles := range n.titles {
		notes = append(notes, stream.TitlesNote(skipped, titles, "the first number"))
	}
	if s.Comments.Count > 0 {
		notes = append(notes, s.Comments.Note("is a comment, and was "+skipped))
	}
	if s.Missing.Count > 0 && n.opts.Missing == decimal.Skip {
		notes = append(notes, s.Missing.Note("is a missing value, and was skipped"))
	}
	if s.Blanks.Count > 0 && n.opts.Order.Positions && n.opts.Missing == "" {
		notes = append(notes, s.Blanks.Note("is blank, and has no position: --missing nan counts it as a row"))
	}
	if s.Truncated.Exists() {
		notes = append(notes, s.Truncated.Note("has more digits than float64 holds, and the last are lost: --by 1 keeps them"))
	}
	return notes
}
