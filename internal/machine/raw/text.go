package raw

import "unsafe"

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
