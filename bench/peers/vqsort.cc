//go:build peers

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include "vqsort.h"

// typed calls sort with the keys as their own type.
template <class Sort>
static void typed(enum key_type type, void* keys, Sort sort) {
  switch (type) {
    case U16: return sort(static_cast<uint16_t*>(keys));
    case I16: return sort(static_cast<int16_t*>(keys));
    case U32: return sort(static_cast<uint32_t*>(keys));
    case I32: return sort(static_cast<int32_t*>(keys));
    case F32: return sort(static_cast<float*>(keys));
    case U64: return sort(static_cast<uint64_t*>(keys));
    case I64: return sort(static_cast<int64_t*>(keys));
    case F64: return sort(static_cast<double*>(keys));
    case U128: return sort(static_cast<hwy::uint128_t*>(keys));
    case K32V32: return sort(static_cast<hwy::K32V32*>(keys));
    case K64V64: return sort(static_cast<hwy::K64V64*>(keys));
  }
}

// The loops over short arrays are on this side so that cgo's cost is paid once.

void vqsort_each(enum key_type type, void* keys, size_t total, size_t n) {
  typed(type, keys, [=](auto* k) {
    for (size_t i = 0; i + n <= total; i += n) hwy::VQSort(k + i, n, hwy::SortAscending());
  });
}

void vqsort_segments(enum key_type type, void* keys, const ptrdiff_t* offsets, size_t segments) {
  typed(type, keys, [=](auto* k) {
    for (size_t i = 0; i < segments; i++) hwy::VQSort(k + offsets[i], offsets[i + 1] - offsets[i], hwy::SortAscending());
  });
}

void vqsort_hold_to_avx2(int hold) {
  hwy::DisableTargets(hold ? HWY_AVX2 - 1 : 0);
  // The next sort asks the CPU for its features again, so let it not be a timed one.
  uint32_t keys[] = {1, 0};
  vqsort_each(U32, keys, 2, 2);
}

int vqsort_version(void) { return HWY_MAJOR * 100 + HWY_MINOR; }
