//go:build !unix

package guard

import "testing"

func pages(t testing.TB, size int) []byte {
	t.Log("no guard pages on this system: only stray writes are caught")
	return make([]byte, size)
}
