package budget

// The C library maps a stack of 8 MiB for each thread, and glibc a further 64 MiB while there
// is room. Under a limit on mappings, that leaves the heap nothing to count on. So there the
// threads get smaller stacks, and share one arena. That must be set before the runtime starts
// them. Without cgo the runtime makes its own threads, and this file is left out.

/*
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

static int is_limited(int resource) {
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

__attribute__((constructor)) static void make_threads_small(void) {
#ifdef __GLIBC__
	pthread_attr_t attr;
	if ((is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA)) && pthread_attr_init(&attr) == 0) {
		mallopt(M_ARENA_MAX, 1);
		pthread_attr_setstacksize(&attr, 1 << 20); // stackBytes
		pthread_setattr_default_np(&attr);
		pthread_attr_destroy(&attr);
	}
#endif
}
*/
import "C"
