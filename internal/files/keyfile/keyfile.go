// Package keyfile reads and writes files of numbers: NumPy arrays, raw
// little-endian keys, and text with one number a line.
package keyfile

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/internal/files/decimal"
	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// Options say how to read files. The zero value is ready to use.
type Options struct {
	// Type is the type of the keys. A Raw file needs it, an NPY file must
	// agree with it, and text is parsed as it. Without it, text becomes the
	// first of int64, uint64 and float64 that keeps every integer exact.
	Type    Type
	Header  stream.Header
	Missing decimal.Missing
	Order   runs.Order
	// KeepSkipped puts the titles and comments of text on top of the output.
	KeepSkipped bool
}

// Numbers are the keys of some inputs of one format.
type Numbers struct {
	opts   Options
	titles [][]stream.Place // of each input that has some

	mu     sync.Mutex
	survey Survey
	typ    Type // once it is known
}

// New returns Numbers that have no input yet.
func New(opts Options) *Numbers { return &Numbers{opts: opts, typ: opts.Type} }

// Open reads the heading of an input, which has the given number.
func (n *Numbers) Open(in *stream.Input, number int) (stream.Source[*Keys], error) {
	if in.Format == stream.Text {
		return n.openText(in, number)
	}
	source, err := n.openArray(in)
	return source, in.Explain(err)
}

// NewBatch returns an empty batch. After Finish, it converts what it is given to the
// type of all the keys.
func (n *Numbers) NewBatch() *Keys { return &Keys{Type: n.typ, order: n.opts.Order} }

// Survey returns what has been found in the inputs.
func (n *Numbers) Survey() Survey { return n.survey }

// Merge adds what another reader of the inputs has found.
func (n *Numbers) Merge(other Survey) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.survey.merge(other)
}

// Finish settles the type of the keys, once all have been parsed.
func (n *Numbers) Finish() (err error) {
	s := &n.survey
	if len(n.titles) > 0 && s.Keys+s.Missing.Count == 0 && n.opts.Header != stream.WithHeader {
		return fmt.Errorf("%w, and no number follows: %s", n.titles[0][0].Fail(errNotNumber), otherModes)
	}
	if s.Array.Size > 0 {
		n.typ = heldAs(s.Array.Dtype)
	} else if !n.typ.known() {
		n.typ, err = s.inferType()
	}
	return err
}

// dtype returns the type of the keys in a file.
func (n *Numbers) dtype() npy.Dtype {
	if n.survey.Array.Size > 0 {
		return n.survey.Array.Dtype
	}
	return n.typ.dtype()
}

// Describe returns some number of keys in words.
func (n *Numbers) Describe(keys int64) string { return fmt.Sprintf("%d %v keys", keys, n.dtype()) }

// CheckOutput refuses a format that cannot hold the keys of the inputs that are open.
func (n *Numbers) CheckOutput(format stream.Format) error {
	if format == stream.Text && n.survey.Array.IsTime() {
		return errors.New("text would lose the unit of the times: write them to a .npy file")
	}
	return nil
}
