// Package denormals lets a test run in a thread that treats subnormal floats as zero, as some C
// libraries leave it.
package denormals

import (
	"math"
	"runtime"
	"testing"
)

// least is a variable, so that the compiler leaves its comparison to the processor.
var least = math.SmallestNonzeroFloat64

// AreZero runs f in such a thread, or skips the test if this build cannot make one.
func AreZero(t *testing.T, f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !setAreZero(true) {
		t.Skip("only amd64 with cgo can set a thread to treat subnormal floats as zero")
	}
	defer setAreZero(false)
	if least != 0 {
		t.Fatal("the thread still tells subnormal floats from zero")
	}
	f()
}
