// Package inner lets one of the module's packages use what another does not export.
package inner

import "fmt"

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

var exported []any // each of a type of its own

// Export offers x under its type. Only an init function may call it.
func Export[T any](x T) { exported = append(exported, x) }

// Import returns the T that was exported. The caller must import the package that
// exports it, which is then initialised first.
func Import[T any]() T {
	for _, x := range exported {
		if x, ok := x.(T); ok {
			return x
		}
	}
	panic(fmt.Sprintf("inner: no %T has been exported", *new(T)))
}
