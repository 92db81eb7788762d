// Package harness is what the suites and the peers share: the grid of cases, the timing
// of contestants, and the rows and reports that come of it.
package harness

import (
	"context"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/results"
)

// A Contest is contestants who do the work of one case on the same input.
type Contest struct {
	Case
	race.Heat
	Batch int // operations in each turn

	// PeakBytes, if not nil, is where each contestant notes the most memory that it has had.
	PeakBytes []int64
}

// Measure races the contestants, and returns a row for each.
func (c Contest) Measure(schedule race.Schedule) ([]results.Row, error) {
	times, err := schedule.Run(context.Background(), c.Heat)
	if err != nil {
		return nil, err
	}
	rows := make([]results.Row, len(times))
	for i, contestant := range c.Contestants {
		c.Algorithm = contestant.Name
		rows[i] = c.Row(c.Keys(), c.Batch, times[i])
		if c.PeakBytes != nil {
			rows[i].PeakBytes = c.PeakBytes[i]
		}
	}
	return rows, nil
}

// Row describes rounds that each did a batch of operations on that many keys.
func (c Case) Row(keys int64, batch int, rounds []time.Duration) results.Row {
	row := results.Row{
		Contest: c.Name, Algorithm: c.Algorithm, Type: c.Type, Distribution: c.Distribution, Payload: c.Payload,
		Scaling: c.Scaling, Size: c.Size, Keys: keys, Ranks: c.Ranks, Batch: batch, Imbalance: 1,
	}
	for _, d := range rounds {
		row.SamplesNs = append(row.SamplesNs, float64(max(d, 1))/float64(batch)) // a coarse clock may say 0
	}
	deviation, _ := stats.MedianAbsoluteDeviation(row.SamplesNs) // both fail only for no rounds
	row.MedianNs, _ = stats.Median(row.SamplesNs)
	row.Spread, row.KeysPerSecond = deviation/row.MedianNs, 1e9*float64(keys)/row.MedianNs
	return row
}

// Together starts work on all ranks at once, and returns the caller's time and the slowest
// rank's. No rank returns, to check its result, while another is still being timed.
func Together(c *comm.Comm, work func() error) (own, slowest time.Duration, err error) {
	if err := c.Barrier(); err != nil {
		return 0, 0, err
	}
	if own = race.Time(func() { err = work() }); err != nil {
		return 0, 0, err
	}
	longest := []time.Duration{own}
	err = comm.Allreduce(c, longest, comm.Max)
	return own, longest[0], err
}
