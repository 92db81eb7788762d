package sortkernels

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
)

// BenchmarkScale shows how the time for a key grows with their number, and
// how much scratch a first sort allocates.
func BenchmarkScale(b *testing.B) {
	b.Run("Sort/uint64", func(b *testing.B) { benchmarkScale(b, func(keys []uint64, _ []int) { Sort(keys) }) })
	b.Run("Sort/uint32", func(b *testing.B) { benchmarkScale(b, func(keys []uint32, _ []int) { Sort(keys) }) })
	b.Run("SortWithIdx/uint64", func(b *testing.B) { benchmarkScale(b, GetSortWithIdxFunction[uint64, int]()) })
}

func benchmarkScale[K Key](b *testing.B, sort func([]K, []int)) {
	r, keys, idx := rand.New(rand.NewPCG(1, 1)), make([]K, 1e8), upTo(1e8)
	workload.Fill(keys, workload.Uniform, r)
	scratch := coldAllocation(func() { sort(keys, idx) })
	var elapsed [2]time.Duration
	for b.Loop() {
		// Both sizes sort the same memory, so that neither finds more of it in cache.
		for size, n := range []int{1e7, 1e8} {
			workload.Fill(keys, workload.Uniform, r)
			start := time.Now()
			for i := 0; i < len(keys); i += n {
				sort(keys[i:i+n], idx[i:i+n])
			}
			elapsed[size] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(elapsed[0])/1e8/float64(b.N), "ns/key@1e7")
	b.ReportMetric(float64(elapsed[1])/1e8/float64(b.N), "ns/key@1e8")
	b.ReportMetric(float64(scratch)/(1<<20), "scratch-MiB@1e8")
}

// BenchmarkCollectorStall collects garbage again and again while 1e8 keys are
// sorted, and reports the longest that stopping the world and a whole
// collection took.
func BenchmarkCollectorStall(b *testing.B) {
	keys, idx := make([]float64, 1e8), upTo(1e8)
	for _, d := range []workload.Distribution{workload.Uniform, workload.MostlyOne, workload.Range1000} {
		for name, sort := range map[string]func(){"Sort": func() { Sort(keys) }, "SortWithIdx": func() { SortWithIdx(keys, idx) }} {
			b.Run(fmt.Sprintf("%s/%s", name, d), func(b *testing.B) {
				r, longest, before := rand.New(rand.NewPCG(1, 1)), time.Duration(0), stopCounts()
				for b.Loop() {
					workload.Fill(keys, d, r)
					longest = max(longest, longestCollection(sort))
				}
				after, stop := stopCounts(), 0.0
				for i, count := range after.Counts {
					if count > before.Counts[i] {
						stop = after.Buckets[i+1]
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1e3*stop, "longest-stop-ms")
				b.ReportMetric(1e3*longest.Seconds(), "longest-collection-ms")
			})
		}
	}
}

func stopCounts() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/gc:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}

func longestCollection(work func()) (longest time.Duration) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		select {
		case <-done:
			return longest
		case <-time.After(time.Millisecond):
			start := time.Now()
			runtime.GC()
			longest = max(longest, time.Since(start))
		}
	}
}
