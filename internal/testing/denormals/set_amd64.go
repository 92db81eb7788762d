package denormals

/*
#include <pmmintrin.h>

static void set_are_zero(int on) { _MM_SET_DENORMALS_ZERO_MODE(on ? _MM_DENORMALS_ZERO_ON : _MM_DENORMALS_ZERO_OFF); }
*/
import "C"

func setAreZero(on bool) (ok bool) {
	if on {
		C.set_are_zero(1)
	} else {
		C.set_are_zero(0)
	}
	return true
}
