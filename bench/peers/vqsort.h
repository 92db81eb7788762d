#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum key_type { U16, I16, U32, I32, F32, U64, I64, F64, U128, K32V32, K64V64 };

void vqsort_each(enum key_type type, void* keys, size_t total, size_t n);
void vqsort_segments(enum key_type type, void* keys, const ptrdiff_t* offsets, size_t segments);
void vqsort_hold_to_avx2(int hold);
int vqsort_version(void);

#ifdef __cplusplus
}
#endif
