package budget

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Floor is the least memory that a process keeps to. With less, a sort would crawl.
	Floor = 16 << 20
	// allowance is what the process may take beyond its memory. It is mostly for its code.
	allowance = 30 << 20
	// lateCode is for the code that has not run yet, and for what MPI allocates as it sends.
	lateCode = 8 << 20
	// bookkeeping is what the runtime counts beside the heap: stacks, and its own tables.
	bookkeeping = 5 << 20
	// maxGarbage lets the collector rest. A small memory spares an eighth for that.
	maxGarbage = 16 << 20
)

// Keep has the process keep its resident size within some memory, which is at least [Floor],
// and a fixed allowance. It returns how much of that is left for data.
func Keep(memory int64) (data int64) {
	limit := max(memory, Floor) + allowance - min(resident()+lateCode, allowance+Floor/2)
	if debug.SetMemoryLimit(-1) == math.MaxInt64 { // GOMEMLIMIT is not set
		followLiveHeap()
	}
	debug.SetMemoryLimit(min(limit, debug.SetMemoryLimit(-1)))
	heap := limit - bookkeeping
	return min(heap-min(heap/8, maxGarbage), max(memory, Floor))
}

// followLiveHeap raises the limit after any collection that finds it too low, as the copies
// of a very long row make it. The collector would otherwise run without rest, and hand back
// to the system the pages that the next such row needs.
func followLiveHeap() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		bytes := int64(live[0].Value.Uint64())
		debug.SetMemoryLimit(max(bytes+min(bytes/16, maxGarbage)+bookkeeping, debug.SetMemoryLimit(-1)))
		followLiveHeap()
	}, struct{}{})
}
