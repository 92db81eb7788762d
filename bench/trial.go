package bench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/measure/race"
)

// A trial is one rank's part in a distributed job. Its methods are collective,
// and are called in this order in every round.
type trial interface {
	// prepare makes a fresh input.
	prepare(seed uint64) error
	// run is what is timed. It fills in all of the lap but its Total.
	run() (lap, error)
	verify() error

	phaseNames() []string
}

func newTrial(c *comm.Comm, j job, in *input) (trial, error) {
	if isExchange(j.Algorithm) {
		return newExchange(c, j), nil
	}
	return byType[j.Type].newSort(c, j, in)
}

const (
	maxPhases = 5       // those of the classic sort
	manyKeys  = 1 << 22 // from here on, garbage is worth a collection between jobs
)

// A lap is one rank's account of one round. It can be sent between ranks.
type lap struct {
	Total  time.Duration
	Phases [maxPhases]time.Duration
	Len    int // of the rank's result
}

// measure races a trial by itself. Only the root gets the row.
func measure(c *comm.Comm, j job, t trial, cfg Config) (Row, error) {
	if j.Keys() > manyKeys {
		runtime.GC() // or the last job's arrays would count against memory too
	}
	seeds := rand.New(rand.NewPCG(cfg.Seed, uint64(j.Size)))
	var rounds [][]lap
	run := func() (time.Duration, error) {
		var mine lap
		own, slowest, err := harness.Together(c, func() (err error) {
			mine, err = t.run()
			return err
		})
		if err != nil {
			return 0, err
		}
		mine.Total = own
		laps, _, err := comm.Gatherv(c, root, []lap{mine}, nil)
		rounds = append(rounds, laps)
		return slowest, err
	}
	heat := race.Heat{
		Deal:        func() error { return t.prepare(seeds.Uint64()) },
		Contestants: []race.Contestant{{Run: run, Check: func() error { return c.Agree(t.verify()) }}},
	}
	schedule := race.Schedule{Rounds: cfg.rounds(j.Keys())}
	if _, err := schedule.Run(context.Background(), heat); err != nil || c.Rank() != root {
		return Row{}, err
	}
	return summarize(j, t.phaseNames(), rounds[1:]), nil // the first was the warm-up
}

// summarize describes the slowest rank of each round, and the ranks' sizes.
func summarize(j job, phaseNames []string, rounds [][]lap) Row {
	var (
		totals                 []time.Duration
		phases                 [maxPhases][]float64
		imbalances, deviations []float64
		keys                   float64
	)
	for _, laps := range rounds {
		slowest := slices.MaxFunc(laps, func(a, b lap) int { return cmp.Compare(a.Total, b.Total) })
		totals = append(totals, slowest.Total)
		for i, d := range slowest.Phases {
			phases[i] = append(phases[i], float64(d))
		}
		sizes := make([]float64, len(laps))
		for rank, l := range laps {
			sizes[rank] = float64(l.Len)
		}
		keys, _ = stats.Sum(sizes)
		deviation, _ := stats.StandardDeviationPopulation(sizes)
		imbalances = append(imbalances, max(slices.Max(sizes)*float64(len(sizes))/max(keys, 1), 1))
		deviations = append(deviations, deviation)
	}
	row := j.Row(max(int64(keys), 1), 1, totals)
	row.Imbalance, row.SizeStdDev = median(imbalances), median(deviations)
	for i, name := range phaseNames {
		row.Phases = append(row.Phases, Phase{Name: name, MedianNs: median(phases[i])})
	}
	return row
}

func median(values []float64) float64 {
	m, _ := stats.Median(values) // it fails only for no values
	return m
}
