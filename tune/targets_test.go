package tune

import (
	"math"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// sabotaged starts every class on the slowest kernel, with bad parameters.
func sabotaged(t *tuner) {
	t.start = func(tuning.Class) setting {
		return setting{kernels: []band{{0, tuning.Kernels[0]}}, params: profiles.Params{
			"network_keys": 8, "sample_min_keys": 1 << 30, "spread_min_keys": 1 << 30, "spread_bucket_keys": 2000,
			"spread_max_keys": 100, "split_min_keys": 64, "count_max_range": 0,
		}}
	}
}

// BenchmarkTargets tunes twice, and once more from bad defaults. It then times
// those profiles beside every kernel forced by hand, on sizes and distributions
// that the tuner never uses. Each figure is a ratio of times: less is better.
// With -short the tunings are quick ones. Run it under each LANESORT_ISA.
func BenchmarkTargets(b *testing.B) {
	var opts []Option
	if testing.Short() {
		opts = append(opts, Quick())
	}
	const first, second, recovered, unrecovered, firstForced = 0, 1, 2, 3, 4
	for b.Loop() {
		var tuned []*profiles.Profile
		for _, start := range []Option{func(*tuner) {}, func(*tuner) {}, sabotaged} {
			result, err := Run(b.Context(), append(opts, start)...)
			if err != nil {
				b.Fatal(err)
			}
			tuned = append(tuned, result.Profile)
		}

		t, err := newTuner(b.Context(), []Option{sabotaged})
		if err != nil {
			b.Fatal(err)
		}
		var overBest, worst, between, afterRecovery, beforeRecovery, cells float64
		for _, class := range tuning.Classes[4:] {
			s := &search{tuner: t, class: class, keys: unseenKeys(t, class)}
			entries := []entry{{tuned[first], 1}, {tuned[second], 1}, {tuned[recovered], 1}, {s.profile(s.rules(t.start(class))), 1}}
			for _, kernel := range tuning.Kernels[:len(sortkernels.Kernels())] {
				entries = append(entries, entry{s.profile(s.rules(setting{kernels: []band{{0, kernel}}})), 1})
			}
			inputs := s.cells([]int{77, 900, 7700, 90_000, 770_000})
			timed, err := s.race(entries, inputs, time.Now().Add(12*time.Second))
			if err != nil {
				b.Fatal(err)
			}
			for cell := range timed[0] {
				ratio := func(a, b int) float64 { return -timed.only(cell).compare(always(a), always(b)).gain }
				loss := math.Inf(-1)
				for forced := firstForced; forced < len(entries); forced++ {
					loss = max(loss, ratio(first, forced))
				}
				if loss > math.Log(1.15) {
					b.Logf("%s, %d of input %d: %.2f times the best kernel's time", class, inputs[cell].n, cell%2, math.Exp(loss))
				}
				overBest, worst, cells = overBest+loss, max(worst, loss), cells+1
				between += ratio(second, first)
				afterRecovery += ratio(recovered, first)
				beforeRecovery += ratio(unrecovered, first)
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(overBest/cells), "choice/best-kernel")
		b.ReportMetric(math.Exp(worst), "worst-cell")
		b.ReportMetric(math.Exp(between/cells), "second/first")
		b.ReportMetric(math.Exp(beforeRecovery/cells), "sabotaged/first")
		b.ReportMetric(math.Exp(afterRecovery/cells), "recovered/first")
	}
}

func (l losses) only(cell int) (one losses) {
	for _, round := range l {
		one = append(one, round[cell:cell+1])
	}
	return one
}

func unseenKeys(t *tuner, class tuning.Class) []keySet {
	if class.KeyBits == 32 {
		return []keySet{generated[float32](workload.Unit, t.random), generated[uint32](workload.Clustered, t.random)}
	}
	return []keySet{generated[int64](workload.SharedHighBits, t.random), generated[float64](workload.LogNormal, t.random)}
}
