//go:build !race

package raw

// Race reports whether the race detector is on.
const Race = false

// AnnounceRead does nothing without the race detector.
func AnnounceRead[T any]([]T) {}

// AnnounceWrite does nothing without the race detector.
func AnnounceWrite[T any]([]T) {}
