// Package raw reinterprets memory. It holds the module's casts between
// pointer-free types, so that other packages need not import unsafe.
package raw

import (
	"reflect"
	"unsafe"
)

// Size returns the size of T in bytes.
func Size[T any]() int {
	var v T
	return int(unsafe.Sizeof(v))
}

// Extent returns the size of s in bytes, which on a 32-bit system may not fit an int.
func Extent[T any](s []T) uintptr { return uintptr(len(s)) * uintptr(Size[T]()) }

// Slice returns the memory of s as a slice of To, rounded down to whole
// elements. Neither type may hold pointers, To must not have size zero, and s
// must be aligned for To.
func Slice[To, From any](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), Extent(s)/uintptr(Size[To]()))
}

// Bytes returns the memory of s, whose elements must not hold pointers.
func Bytes[T any](s []T) []byte { return Slice[byte](s) }

// Cast returns the bits of v as a To, which must have the same size.
func Cast[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }

// Address returns where s starts, for alignment and overlap arithmetic.
func Address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// Overlap reports whether a and b share memory.
func Overlap[A, B any](a []A, b []B) bool {
	aBytes, bBytes := Extent(a), Extent(b)
	return aBytes > 0 && bBytes > 0 && Address(a) < Address(b)+bBytes && Address(b) < Address(a)+aBytes
}

// HasPointers reports whether a T holds anything that the garbage collector
// follows.
func HasPointers[T any]() bool { return hasPointers(reflect.TypeFor[T]()) }

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() { //nolint:modernize // Fields makes every call allocate
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer,
		reflect.Slice, reflect.String, reflect.UnsafePointer:
		return true
	default:
		return false
	}
}
