// Package inner lets package ranks use the parts of a communicator that package
// comm does not export.
package inner

// A Call is what must be the same on all ranks in a collective.
type Call struct {
	Name  string // such as "hypercube.Sort"
	Facts []Fact
}

// A Fact is one thing about a call, in the words of an error. If it differs from
// that of rank 0, the error is Own of this rank, "but", and First of rank 0.
type Fact struct{ Own, First string }

// Methods are the unexported methods of a communicator C. They are generic only
// because this package cannot import the one that declares C.
type Methods[C any] struct {
	Private func(C) C
	Open    func(C, Call, error) error
}

var methods any

// Export is called once, by package comm.
func Export[C any](m Methods[C]) { methods = m }

// Import returns what was exported.
func Import[C any]() Methods[C] { return methods.(Methods[C]) }
