//go:build peers

package main

/*
#cgo CXXFLAGS: -O2 -std=c++17
#cgo LDFLAGS: -lhwy_contrib -lhwy
#include "vqsort.h"
*/
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

func vqsortVersion() string {
	return fmt.Sprintf("%d.%d", C.vqsort_version()/100, C.vqsort_version()%100)
}

// vqsortEach sorts each run of n 32- or 64-bit keys.
func vqsortEach[K order.Key](keys []K, n int) {
	types := [...]C.enum_key_type{C.U32, C.I32, C.F32}
	if raw.Size[K]() == 8 {
		types = [...]C.enum_key_type{C.U64, C.I64, C.F64}
	}
	keyType := types[0]
	if order.IsFloat[K]() {
		keyType = types[2]
	} else if order.IsSigned[K]() {
		keyType = types[1]
	}
	C.vqsort_each(keyType, unsafe.Pointer(&keys[0]), C.size_t(len(keys)), C.size_t(n))
}

// A pair is Highway's K64V64.
type pair struct{ value, key uint64 }

func vqsortPairs(pairs []pair, n int) {
	C.vqsort_each(C.K64V64, unsafe.Pointer(&pairs[0]), C.size_t(len(pairs)), C.size_t(n))
}

func holdVqsortToAVX2(hold bool) {
	if hold {
		C.vqsort_hold_to_avx2(1)
	} else {
		C.vqsort_hold_to_avx2(0)
	}
}
