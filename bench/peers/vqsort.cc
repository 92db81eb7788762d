//go:build peers

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include "vqsort.h"

// The loop over short arrays is on this side so that cgo's cost is paid once.
template <class T>
static void each(void* keys, size_t total, size_t n) {
  for (size_t i = 0; i + n <= total; i += n) hwy::VQSort(static_cast<T*>(keys) + i, n, hwy::SortAscending());
}

void vqsort_each(enum key_type type, void* keys, size_t total, size_t n) {
  switch (type) {
    case U16: return each<uint16_t>(keys, total, n);
    case I16: return each<int16_t>(keys, total, n);
    case U32: return each<uint32_t>(keys, total, n);
    case I32: return each<int32_t>(keys, total, n);
    case F32: return each<float>(keys, total, n);
    case U64: return each<uint64_t>(keys, total, n);
    case I64: return each<int64_t>(keys, total, n);
    case F64: return each<double>(keys, total, n);
    case U128: return each<hwy::uint128_t>(keys, total, n);
    case K32V32: return each<hwy::K32V32>(keys, total, n);
    case K64V64: return each<hwy::K64V64>(keys, total, n);
  }
}

void vqsort_hold_to_avx2(int hold) {
  hwy::DisableTargets(hold ? HWY_AVX2 - 1 : 0);
  // The next sort asks the CPU for its features again, so let it not be a timed one.
  uint32_t keys[] = {1, 0};
  each<uint32_t>(keys, 2, 2);
}

int vqsort_version(void) { return HWY_MAJOR * 100 + HWY_MINOR; }
