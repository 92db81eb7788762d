package runs

import "io"

// A Feed is one thread's access to the input.
type Feed interface {
	// Cut takes the next rows, of about some weight, or returns io.EOF. Only one
	// thread's runs at a time. It reports whether they are oversized.
	Cut(weight int) (isOversized bool, err error)
	// Parse returns those rows, whose positions start at 0. They are valid until the next Cut.
	Parse() (Batch, error)
}

// FeedsOf returns a source of feeds for batches that are ready, which it lets go of as they
// are read. They must have about the weight that the sorter asks for.
func FeedsOf(batches []Batch) func() Feed {
	return func() Feed { return &readyFeed{rest: &batches} }
}

type readyFeed struct {
	rest *[]Batch
	next Batch
}

func (f *readyFeed) Cut(weight int) (isOversized bool, err error) {
	rest := *f.rest
	if len(rest) == 0 {
		return false, io.EOF
	}
	f.next, rest[0], *f.rest = rest[0], nil, rest[1:]
	return IsOversized(f.next.Size(), weight), nil
}

func (f *readyFeed) Parse() (Batch, error) { return f.next, nil }
