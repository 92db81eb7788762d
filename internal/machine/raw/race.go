//go:build race

package raw

import (
	"runtime"
	"unsafe"
)

// Race reports whether the race detector is on.
const Race = true

// AnnounceRead tells the race detector, which cannot see into assembly, that
// all of s is read.
func AnnounceRead[T any](s []T) {
	if size := len(s) * Size[T](); size > 0 {
		runtime.RaceReadRange(unsafe.Pointer(&s[0]), size)
	}
}

// AnnounceWrite is AnnounceRead for writing.
func AnnounceWrite[T any](s []T) {
	if size := len(s) * Size[T](); size > 0 {
		runtime.RaceWriteRange(unsafe.Pointer(&s[0]), size)
	}
}
