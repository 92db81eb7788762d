//go:build peers

package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/internal/measure/race"
)

// A row is one comparison.
type row struct {
	name    string
	target  target
	isExtra bool                              // measured only if it is asked for
	start   func(*rand.Rand) (contest, error) // allocates the row's memory

	// If stdTarget is set, the first peer is the standard library and gets a line
	// of its own. Target is then for the fastest of the others.
	stdTarget target

	mean mean // that the row counts in, if any
}

// A mean is a line for the geometric mean of some rows.
type mean struct {
	name   string
	target target
}

// A verdict is one line of a row.
type verdict struct {
	outcome
	target target
}

func (r row) verdicts(outcomes []outcome) (verdicts []verdict) {
	if r.stdTarget != (target{}) {
		verdicts, outcomes = []verdict{{outcomes[0], r.stdTarget}}, outcomes[1:]
	}
	fastest := slices.MinFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.speedup.Log, b.speedup.Log) })
	return append(verdicts, verdict{fastest, r.target})
}

// A contest is a heat whose first contestant is lanesort. The others are peers, or
// one peer at different settings, of which the fastest counts.
type contest struct {
	race.Heat
	items int // keys or ids in a round
}

// An outcome is what a row measured beside one peer.
type outcome struct {
	peer           string
	oursNs, peerNs float64 // for an item
	speedup        race.Ratio
}

func (c contest) measure(schedule race.Schedule) ([]outcome, error) {
	times, err := schedule.Run(context.Background(), c.Heat)
	if err != nil {
		return nil, err
	}
	ours, items := times[0], float64(c.items)
	var outcomes []outcome
	for i := 1; i < len(times); i++ {
		outcomes = append(outcomes, outcome{c.Contestants[i].Name, ours.Median() / items, times[i].Median() / items, ours.Speedup(times[i])})
	}
	return outcomes, nil
}

// meanOutcome returns the geometric means of outcomes beside one peer.
func meanOutcome(outcomes []outcome) outcome {
	m := outcome{peer: outcomes[0].peer, oursNs: 1, peerNs: 1}
	var speedups []race.Ratio
	for _, o := range outcomes {
		m.oursNs *= math.Pow(o.oursNs, 1/float64(len(outcomes)))
		m.peerNs *= math.Pow(o.peerNs, 1/float64(len(outcomes)))
		speedups = append(speedups, o.speedup)
	}
	m.speedup = race.GeometricMean(speedups)
	return m
}

func (o outcome) misses(target float64) bool { return o.speedup.Factor() < target }

var columnHeads = fmt.Sprintf("%-46s %-15s %8s %8s %8s %7s %7s", "ns an item", "peer", "ours", "peer's", "ratio", "error", "target")

// line formats an outcome under columnHeads. A target of 0 is none.
func (o outcome) line(name string, target float64) string {
	figures := fmt.Sprintf("%-46s %-15s %8.2f %8.2f %7.2fx %6.1f%%", name, o.peer, o.oursNs, o.peerNs, o.speedup.Factor(), 100*o.speedup.StdErr)
	switch {
	case target == 0:
		return figures
	case o.misses(target):
		return fmt.Sprintf("%s %6.2fx  missed", figures, target)
	default:
		return fmt.Sprintf("%s %6.2fx  met", figures, target)
	}
}
