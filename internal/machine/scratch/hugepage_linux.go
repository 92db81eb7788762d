package scratch

import "golang.org/x/sys/unix"

// adviseHugePages asks for huge pages under part of the Go heap, which never
// asks for them itself. A refusal costs only speed.
func adviseHugePages(start, size uintptr) {
	skip := -start % hugePage
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start+skip, (size-skip)&^(hugePage-1), unix.MADV_HUGEPAGE)
}
