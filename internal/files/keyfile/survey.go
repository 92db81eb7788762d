package keyfile

import (
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Survey is what parsing has found. Those of parts of the inputs merge in any order.
type Survey struct {
	Array   npy.Header // of the first input, if it is binary, but little-endian
	HasKeys bool
	Needs   Needs

	Blanks, Missing, Comments stream.Tally
	KeptAbove, KeptBelow      []stream.Place // the comments and the footers, if they are wanted
}

func (s *Survey) merge(other Survey) {
	if s.Array.Size == 0 {
		s.Array = other.Array
	}
	s.HasKeys = s.HasKeys || other.HasKeys
	s.Needs.merge(other.Needs)
	s.Blanks.Merge(other.Blanks)
	s.Missing.Merge(other.Missing)
	s.Comments.Merge(other.Comments)
	s.KeptAbove, s.KeptBelow = append(s.KeptAbove, other.KeptAbove...), append(s.KeptBelow, other.KeptBelow...)
}

// Needs are the sorts of numbers that an inferred type must hold.
type Needs struct {
	Negative, OverInt64, Float bool
	Wide                       stream.Place // the first integer that float64 would round
	Long                       stream.Place // the first number that no type holds
}

func (n *Needs) merge(other Needs) {
	n.Negative, n.OverInt64, n.Float = n.Negative || other.Negative, n.OverInt64 || other.OverInt64, n.Float || other.Float
	n.Wide, n.Long = stream.First(n.Wide, other.Wide), stream.First(n.Long, other.Long)
}

func (n *Needs) leastType(rounds bool) Type {
	switch isFloat := n.Float || n.Negative && n.OverInt64; {
	case isFloat && !rounds && (n.Long.Exists() || n.Wide.Exists()):
		return Written
	case isFloat:
		return TypeOf[float64]()
	case n.OverInt64:
		return TypeOf[uint64]()
	default:
		return TypeOf[int64]()
	}
}

// Notes tell the user of whatever in the inputs is not in the output.
func (n *Numbers) Notes() (notes []string) {
	s, skipped := &n.survey, "skipped"
	if n.opts.KeepSkipped {
		skipped = "kept on top"
	}
	notes = n.sheets.TitleNotes(skipped)
	if s.Comments.Count > 0 {
		notes = append(notes, s.Comments.Note("is a comment, and was "+skipped))
	}
	if s.Missing.Count > 0 && n.sheets.Missing == sheet.Skip {
		notes = append(notes, s.Missing.Note("is a missing value, and was skipped"))
	}
	if s.Blanks.Count > 0 && n.opts.Order.Positions && n.sheets.Missing == "" {
		notes = append(notes, s.Blanks.Note("is blank, and has no position: --missing nan counts it as a row"))
	}
	return notes
}
