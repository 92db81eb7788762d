package budget

// Glibc maps 64 MiB for each thread while there is room, which under a limit on the
// address space leaves the heap nothing to count on. So under such a limit, the threads
// share one arena. That must be set before the runtime starts them. Without cgo there is
// no glibc, and this file is left out.

/*
#include <malloc.h>
#include <sys/resource.h>

#ifdef M_ARENA_MAX
__attribute__((constructor)) static void share_one_arena(void) {
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
}
#endif
*/
import "C"
