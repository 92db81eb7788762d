//go:build peers

package main

import (
	"cmp"
	"context"
	"fmt"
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
}

// A contest is a heat whose first contestant is lanesort. The others are one peer
// at different settings, of which the fastest counts.
type contest struct {
	race.Heat
	items int // keys or ids in a round
}

// An outcome is what a row measured.
type outcome struct {
	peer           string
	oursNs, peerNs float64 // for an item
	speedup        race.Ratio
}

func (c contest) measure(schedule race.Schedule) (outcome, error) {
	times, err := schedule.Run(context.Background(), c.Heat)
	if err != nil {
		return outcome{}, err
	}
	ours, items := times[0], float64(c.items)
	var outcomes []outcome
	for i := 1; i < len(times); i++ {
		outcomes = append(outcomes, outcome{c.Contestants[i].Name, ours.Median() / items, times[i].Median() / items, ours.Speedup(times[i])})
	}
	return slices.MinFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.speedup.Log, b.speedup.Log) }), nil
}

func (o outcome) misses(target float64) bool { return o.speedup.Factor() < target }

var columnHeads = fmt.Sprintf("%-46s %-12s %8s %8s %8s %7s %7s", "ns an item", "peer", "ours", "peer's", "ratio", "error", "target")

// line formats an outcome under columnHeads. A target of 0 is none.
func (o outcome) line(name string, target float64) string {
	figures := fmt.Sprintf("%-46s %-12s %8.2f %8.2f %7.2fx %6.1f%%", name, o.peer, o.oursNs, o.peerNs, o.speedup.Factor(), 100*o.speedup.StdErr)
	switch {
	case target == 0:
		return figures
	case o.misses(target):
		return fmt.Sprintf("%s %6.2fx  missed", figures, target)
	default:
		return fmt.Sprintf("%s %6.2fx  met", figures, target)
	}
}
