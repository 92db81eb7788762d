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
	"time"
	"unsafe"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

func vqsortVersion() string {
	return fmt.Sprintf("%d.%d", C.vqsort_version()/100, C.vqsort_version()%100)
}

// vqsortTypes is by the names of Go's types.
var vqsortTypes = map[string]C.enum_key_type{
	"uint16": C.U16, "int16": C.I16,
	"uint32": C.U32, "int32": C.I32, "float32": C.F32,
	"uint64": C.U64, "int64": C.I64, "float64": C.F64,
}

func vqsortType[K order.Key]() C.enum_key_type {
	keyType, ok := vqsortTypes[fmt.Sprintf("%T", K(0))]
	if !ok {
		panic(fmt.Sprintf("vqsort has no sort of %T", K(0)))
	}
	return keyType
}

// timeVqsort sorts each array of n keys, and returns how long that took.
func timeVqsort[K order.Key](keys []K, n int) time.Duration {
	keyType := vqsortType[K]()
	return race.Time(func() { C.vqsort_each(keyType, unsafe.Pointer(&keys[0]), C.size_t(len(keys)), C.size_t(n)) })
}

func timeVqsortSegments[K order.Key](keys []K, offsets []int) time.Duration {
	keyType, first := vqsortType[K](), (*C.ptrdiff_t)(unsafe.Pointer(&offsets[0]))
	return race.Time(func() { C.vqsort_segments(keyType, unsafe.Pointer(&keys[0]), first, C.size_t(len(offsets)-1)) })
}

func timeVqsortOnAVX2[K order.Key](keys []K, n int) time.Duration {
	C.vqsort_hold_to_avx2(1)
	defer C.vqsort_hold_to_avx2(0)
	return timeVqsort(keys, n)
}

// A pair is Highway's K32V32 or K64V64.
type pair[K uint32 | uint64] struct{ value, key K }

func timeVqsortPairs[K uint32 | uint64](pairs []pair[K], n int) time.Duration {
	var pairType C.enum_key_type = C.K32V32
	if raw.Size[K]() == 8 {
		pairType = C.K64V64
	}
	return race.Time(func() { C.vqsort_each(pairType, unsafe.Pointer(&pairs[0]), C.size_t(len(pairs)), C.size_t(n)) })
}

// A uint128 is Highway's uint128_t.
type uint128 struct{ low, high uint64 }

func timeVqsort128(keys []uint128) time.Duration {
	return race.Time(func() { C.vqsort_each(C.U128, unsafe.Pointer(&keys[0]), C.size_t(len(keys)), C.size_t(len(keys))) })
}
