// Package keyfile reads and writes files of numbers: NumPy arrays, raw
// little-endian keys, and text with one number a line.
package keyfile

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

// Options say how to read files. The zero value is ready to use.
type Options struct {
	// Type is the type of the keys. A Raw file needs it, an NPY file must agree with it,
	// and text is parsed as it. Without it, text becomes the first of int64, uint64,
	// float64 and [Written] that keeps every number.
	Type  Type
	Order runs.Order
	// KeepSkipped puts the titles, comments and footers of text in the output.
	KeepSkipped bool

	rounds bool // float64 stands in for Written
}

// Numbers are the keys of some inputs of one format.
type Numbers struct {
	opts   Options
	sheets *sheet.Reader

	mu     sync.Mutex
	survey Survey
	typ    Type // once it is known
}

// maxLine is far beyond any number, and soon met in a binary file.
const maxLine = 64 << 10

// New returns Numbers that have no input yet.
func New(opts Options, text sheet.Options) *Numbers {
	return &Numbers{opts: opts, sheets: &sheet.Reader{Options: text, MaxRow: maxLine}, typ: opts.Type}
}

// A Source is an input of numbers.
type Source interface {
	stream.Source
	// Parse fills an empty batch from a chunk. Calls may overlap, and come in any order.
	Parse(c *stream.Chunk, keys *Keys) error
}

// Open reads the heading of an input, which has the given number.
func (n *Numbers) Open(in *stream.Input, number int) (Source, error) {
	if in.Format.IsText() {
		s, err := n.sheets.Open(in, number)
		return text{s, n}, err
	}
	source, err := n.openArray(in)
	return source, in.Explain(err)
}

// NewBatch returns an empty batch. It converts what it is given to the type of all the keys
// that have been parsed so far.
func (n *Numbers) NewBatch() *Keys {
	n.mu.Lock()
	defer n.mu.Unlock()
	return &Keys{Type: n.typeSoFar(), order: n.opts.Order}
}

func (n *Numbers) typeSoFar() Type {
	switch s := &n.survey; {
	case s.Array.Size > 0:
		return heldAs(s.Array.Dtype)
	case n.opts.Type.known():
		return n.opts.Type
	default:
		return s.Needs.leastType(n.opts.rounds)
	}
}

// Survey returns what has been found in the inputs.
func (n *Numbers) Survey() Survey { return n.survey }

// Merge adds what another reader of the inputs has found.
func (n *Numbers) Merge(other Survey) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.survey.merge(other)
}

// Finish settles the type of the keys, once all have been parsed.
func (n *Numbers) Finish() error {
	s, sheets := &n.survey, n.sheets
	if isGuess := sheets.Header != sheet.WithHeader && sheets.HeaderRows == 0; isGuess && len(sheets.Titles) > 0 && !s.HasKeys && s.Missing.Count == 0 {
		return fmt.Errorf("%w, and no number follows: %s", sheets.Titles[0][0].Fail(errNotNumber), sheet.OtherShapes)
	}
	n.typ = n.typeSoFar()
	return nil
}

// dtype returns the type of the keys in a file.
func (n *Numbers) dtype() npy.Dtype {
	if n.survey.Array.Size > 0 {
		return n.survey.Array.Dtype
	}
	return n.typ.dtype()
}

// KeySize returns the bytes of a key in a binary file.
func (n *Numbers) KeySize() int { return n.dtype().Size }

// IsSettled reports whether the type of the keys, and the heading, are known before all are parsed.
func (n *Numbers) IsSettled() bool {
	return n.survey.Array.Size > 0 || n.opts.Type.known() && !n.opts.KeepSkipped
}

// Describe returns some number of keys in words.
func (n *Numbers) Describe(keys int64) string {
	if n.typ == Written {
		return fmt.Sprint(keys, " numbers by their digits")
	}
	return fmt.Sprintf("%d %v keys", keys, n.dtype())
}

// CheckOutput refuses a format that cannot hold the keys of the inputs that are open.
func (n *Numbers) CheckOutput(format stream.Format) error {
	if format == stream.Text && n.survey.Array.IsTime() {
		return errors.New("text would lose the unit of the times: write them to a .npy file")
	}
	if needs := &n.survey.Needs; format != stream.Text && n.typ == Written {
		return stream.First(needs.Long, needs.Wide).Fail(errors.New(
			"would be rounded, since no binary type holds all the numbers: write text, or give --type float64"))
	}
	return nil
}
