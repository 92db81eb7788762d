package raw

import "unsafe"

// An Untyped is a slice whose type its holder knows. Unlike a slice in an interface or in a
// closure, it takes no allocation.
type Untyped struct {
	first  unsafe.Pointer
	length int
}

// Untype returns s without its type.
func Untype[E any](s []E) Untyped { return Untyped{unsafe.Pointer(unsafe.SliceData(s)), len(s)} }

// Len returns the number of elements.
func (u Untyped) Len() int { return u.length }

// Retype is the inverse of [Untype], which must have had E, or a type of the same layout.
func Retype[E any](u Untyped) []E { return unsafe.Slice((*E)(u.first), u.length) }
