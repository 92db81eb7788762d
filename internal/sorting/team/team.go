// Package team runs the parts of one sort on several goroutines.
package team

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxThreads bounds the state that an absurd number of threads would take.
var maxThreads = max(runtime.NumCPU(), 64)

// Size returns how many of the allowed threads n keys can keep busy.
func Size(allowed, n, minKeysEach int) int {
	if allowed < 2 {
		return 1
	}
	return max(min(allowed, maxThreads, n/minKeysEach), 1)
}

// Share returns the i-th of parts nearly equal ranges of 0 to n.
func Share(n, i, parts int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}

// Run runs work on each of n goroutines, of which the caller's is the first.
func Run(n int, work func(thread int)) {
	var wg sync.WaitGroup
	for thread := 1; thread < n; thread++ {
		wg.Go(func() { work(thread) })
	}
	work(0)
	wg.Wait()
}

// RunTasks runs each task once, on whichever of the threads is free.
func RunTasks(threads, tasks int, work func(thread, task int)) {
	var taken atomic.Int64
	Run(threads, func(thread int) {
		for task := int(taken.Add(1)); task <= tasks; task = int(taken.Add(1)) {
			work(thread, task-1)
		}
	})
}
