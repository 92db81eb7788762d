// Package sortkernels sorts numbers and strings, alone or with payloads, using the
// fastest kernel that the CPU can run. Package orderby sorts by several columns.
//
// [Sort] sorts numbers or strings, and [SortStrings] slices of bytes too. [SortWithIdx],
// [SortBy] and [Argsort] carry something along with each key: a payload, an item or its
// position. [Unique] also drops repeats, and [SortSegments] sorts many short arrays in one
// call. [Select], [PartialSort], [Partition], [Merge] and [MergeAll] do part of a sort.
//
// Each takes any [Option] last. A getter, such as [GetSortFunction], returns a function with
// its options given.
//
// # One result everywhere
//
// The output is the same, bit for bit, for every kernel, CPU, profile and
// number of threads. The order is that of [cmp.Compare], so NaNs come first.
// No key's bits ever change.
//
// Sorts of keys alone put -0 before +0. They put the NaNs whose sign bit is
// clear first, by increasing bits, and then the other NaNs, by decreasing bits.
//
// Sorts that carry something are stable. As in [slices.SortStableFunc] with
// [cmp.Compare], the two zeros tie, and so do all NaNs. Payloads may be of any
// type.
//
// All functions are safe for concurrent use on distinct slices, and take
// O(n log n) time at worst. They panic on bad arguments before writing anything.
//
// # Memory
//
// Scratch memory is pooled, so a sort on one thread allocates nothing in steady
// state but the slice that it returns. Keys alone are sorted nearly in place:
// see [MaxScratch]. [Argsort] works in the positions that it returns. Other
// carrying sorts take a copy of their keys and payloads, a few MiB, and 2 more
// bytes a key, or up to about 20 if the keys are badly skewed. A slice passed
// to any function here escapes to the heap.
//
// # Kernels
//
// The CPU's features decide which kernels are legal. A tuning profile picks one
// of them, with its stages and parameters, by the width of the keys, the payload
// and the size; [Explain] tells which. The profile is the first usable one of:
// that given to [WithProfile], [UseProfile] or [UseProfiles], that named in the
// environment, the user's own from lanesort tune, and those embedded for this
// CPU's model or family. Without one, defaults follow from the CPU's vendor,
// features and caches.
//
// The environment is read once, on first use:
//
//	LANESORT_ISA      scalar, avx2, avx512 or neon: the widest instruction set to use
//	LANESORT_KERNEL   one of [Kernels]: use it for every sort
//	LANESORT_PROFILE  the path of a profile, or of a folder of them
//
// A setting that cannot be used never stops a sort. It is passed over with one
// [log/slog] warning, and [Check] returns the reason.
//
// The build tag purego leaves out all assembly.
package sortkernels
