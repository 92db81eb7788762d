package raw

import (
	"cmp"
	"unsafe"
)

// Text is a string or a slice of bytes.
type Text interface{ ~string | ~[]byte }

// String returns text as a string, without a copy. The bytes must not change while
// that is in use.
func String[S Text](text S) string {
	// A slice's header starts as a string's does.
	return *(*string)(unsafe.Pointer(&text))
}

// StringAt is String of texts[i], without the copy of its header that a call would make.
func StringAt[S Text](texts []S, i int) string { return *(*string)(unsafe.Pointer(&texts[i])) }

// SameStart reports whether two strings start at one address.
func SameStart(a, b string) bool { return unsafe.StringData(a) == unsafe.StringData(b) }

// stringsAreShort says that a string is no longer than a number. As a constant, it spares the
// casts that ask a call, and so lets the compiler inline them.
const stringsAreShort = unsafe.Sizeof("") <= 8

// IsString reports whether K is a string, and not a number.
func IsString[K cmp.Ordered]() bool {
	var key K
	if stringsAreShort {
		return HasPointers[K]()
	}
	return unsafe.Sizeof(key) == unsafe.Sizeof("")
}

// Strings returns keys as strings. It panics if they are numbers.
func Strings[K cmp.Ordered](keys []K) []string {
	if !IsString[K]() {
		panic("raw: numbers cannot be seen as strings")
	}
	return *(*[]string)(unsafe.Pointer(&keys))
}

// Texts returns texts as strings, or else as slices of bytes. The other result is nil.
func Texts[S Text](texts []S) ([]string, [][]byte) {
	if unsafe.Sizeof(texts[0]) == unsafe.Sizeof("") {
		return *(*[]string)(unsafe.Pointer(&texts)), nil
	}
	return nil, *(*[][]byte)(unsafe.Pointer(&texts))
}
