package hypercube

import (
	"math"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/ranks"
)

// Stats describes one sort; see [WithStats].
type Stats struct {
	// The caller's time in each phase, waiting for other ranks included.
	Setup    time.Duration // comparing the ranks' arguments
	Split    time.Duration // finding where the keys divide
	Exchange time.Duration // moving keys and payloads to their places
	Merge    time.Duration // merging the keys that arrive, or joining their buckets
	Sort     time.Duration // sorting the caller's own keys, and any buckets that it gets

	// BytesSent counts the keys and payloads that the caller sent to other
	// ranks. It leaves out the samples and counts by which ranks find where
	// the keys divide. Where keys are so few that all are gathered, it counts those
	// that change rank.
	BytesSent int64

	// The lengths of all ranks' results. These are the same on every rank.
	MeanLen, StdDevLen float64
	MaxLen             int64
}

// A meter gathers the Stats of one rank.
type meter struct {
	stats    Stats
	lapStart time.Time
}

// lap adds the time since the last lap to a phase.
func (m *meter) lap(phase *time.Duration) {
	now := time.Now()
	*phase += now.Sub(m.lapStart)
	m.lapStart = now
}

// report fills dst, unless it is nil, given the lengths of the ranks' results.
func (m *meter) report(dst *Stats, lengths []int64) {
	if dst == nil {
		return
	}
	size := float64(len(lengths))
	mean, squares := float64(ranks.Sum(lengths))/size, 0.0
	for _, n := range lengths {
		squares += (float64(n) - mean) * (float64(n) - mean)
	}
	*dst = m.stats
	dst.MeanLen, dst.StdDevLen, dst.MaxLen = mean, math.Sqrt(squares/size), slices.Max(lengths)
}
