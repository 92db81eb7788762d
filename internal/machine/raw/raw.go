// Package raw reinterprets memory. It holds the module's casts, and checks each,
// so that other packages need not import unsafe.
package raw

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// Size returns the size of T in bytes.
func Size[T any]() int {
	var v T
	return int(unsafe.Sizeof(v))
}

// Extent returns the size of s in bytes, which on a 32-bit system may not fit an int.
func Extent[T any](s []T) uintptr { return uintptr(len(s)) * uintptr(Size[T]()) }

// A Number is a type whose every pattern of bits is a value.
type Number interface {
	constraints.Integer | constraints.Float
}

// Slice returns the memory of s as a slice of To, rounded down to whole
// elements. It panics if s is not aligned for To.
func Slice[To, From Number](s []From) []To {
	// Written out, so that the compiler inlines it.
	var to To
	var from From
	start := unsafe.Pointer(unsafe.SliceData(s))
	if uintptr(start)%unsafe.Alignof(to) != 0 {
		panic("raw: the slice is not aligned for its new type")
	}
	return unsafe.Slice((*To)(start), uintptr(len(s))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

// Same is a cheaper Slice, for types of one size.
func Same[To, From Number](s []From) []To {
	var to To
	var from From
	if unsafe.Sizeof(to) != unsafe.Sizeof(from) {
		panic("raw: a cast between numbers of different sizes")
	}
	return *(*[]To)(unsafe.Pointer(&s))
}

// WordsOf returns the memory of s if its elements can be moved as aligned numbers of 4 or 8 bytes,
// and otherwise nil.
func WordsOf[T any](s []T) []byte {
	var element T
	size, start := unsafe.Sizeof(element), unsafe.Pointer(unsafe.SliceData(s))
	if size != 4 && size != 8 || uintptr(start)%size != 0 || size >= unsafe.Sizeof(start) && HasPointers[T]() {
		return nil
	}
	return unsafe.Slice((*byte)(start), uintptr(len(s))*size)
}

// View is Slice for any types, of which To has a size. It also panics if either
// holds pointers.
func View[To, From any](s []From) []To {
	var to To
	if HasPointers[To]() || HasPointers[From]() || Address(s)%unsafe.Alignof(to) != 0 {
		panic(fmt.Sprintf("raw: this %T cannot be seen as a %T", []From(nil), []To(nil)))
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), Extent(s)/uintptr(Size[To]()))
}

// Bytes returns the memory of s. It panics if the elements hold pointers.
func Bytes[T any](s []T) []byte { return View[byte](s) }

// Cast returns the bits of v as a To. It panics unless they have the same size.
func Cast[To, From Number](v From) To {
	if Size[To]() != Size[From]() {
		panic("raw: a cast between numbers of different sizes")
	}
	return *(*To)(unsafe.Pointer(&v))
}

// NoEscape returns p, but lets what it points to stay on the stack although the result is passed
// to a function value. That function must not keep the pointer.
//
// A pointer check would be a call, in which the stack could move and leave the address stale.
//
//go:nocheckptr
func NoEscape[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

// Address returns where s starts, for alignment and overlap arithmetic.
func Address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// Overlap reports whether a and b share memory.
func Overlap[A, B any](a []A, b []B) bool {
	// Written out, so that the compiler inlines it.
	aStart, aBytes := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(len(a))*unsafe.Sizeof(a[0])
	bStart, bBytes := uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))*unsafe.Sizeof(b[0])
	return aStart < bStart+bBytes && bStart < aStart+aBytes && aBytes > 0 && bBytes > 0
}

// HasPointers reports whether a T holds anything that the garbage collector
// follows.
func HasPointers[T any]() bool {
	var value T
	mayHoldOne := unsafe.Alignof(value) >= unsafe.Alignof(uintptr(0)) // the compiler settles this
	return mayHoldOne && hasPointers(reflect.TypeFor[T]())
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		return structHasPointers(t)
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer,
		reflect.Slice, reflect.String, reflect.UnsafePointer:
		return true
	default:
		return false
	}
}

// structs remembers the answer for each, since reading its fields takes as long as a message.
var structs sync.Map

func structHasPointers(t reflect.Type) bool {
	if known, ok := structs.Load(t); ok {
		return known.(bool)
	}
	has := false
	for field := range t.Fields() {
		has = has || hasPointers(field.Type)
	}
	structs.Store(t, has)
	return has
}
