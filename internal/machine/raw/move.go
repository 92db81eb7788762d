package raw

// stepBytes bounds one copy to well under a millisecond, because the runtime
// cannot preempt it. Longer slices are halved by recursion, not in a loop: a
// goroutine notices a pending garbage collection on entering a function.
const stepBytes = 512 << 10

// Move is copy, in steps between which the garbage collector can run. Unlike copy, it
// needs len(dst) >= len(src).
func Move[T any](dst, src []T) {
	half := len(src) / 2
	switch {
	case half == 0 || Extent(src) <= stepBytes:
		copy(dst, src)
	case Address(dst) < Address(src):
		Move(dst, src[:half])
		Move(dst[half:], src[half:])
	default:
		Move(dst[half:], src[half:])
		Move(dst, src[:half])
	}
}

// Clear is clear, in such steps.
func Clear[T any](s []T) {
	if half := len(s) / 2; half > 0 && Extent(s) > stepBytes {
		Clear(s[:half])
		Clear(s[half:])
		return
	}
	clear(s)
}
