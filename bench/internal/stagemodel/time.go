package main

import (
	"context"
	"time"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
)

// timedRounds give a steady median in a few seconds.
const timedRounds = 31

// addTimes adds a column of nanoseconds a word. Each call repeats on the same words, so that
// caches and branch predictors are as the model takes them to be.
func addTimes(r *report, cases []stageCase) error {
	var headings []heading
	var nanoseconds []float64
	for _, c := range cases {
		calls := 4 * race.BatchKeys / c.Words
		var heat race.Heat
		for _, call := range c.sides() {
			heat.Contestants = append(heat.Contestants, race.Contestant{Name: c.Name, Run: func() (time.Duration, error) {
				return race.Time(func() {
					for range calls {
						call()
					}
				}), nil
			}})
		}
		times, err := race.Schedule{Rounds: timedRounds}.Run(context.Background(), heat)
		if err != nil {
			return err
		}
		headings = append(headings, c.heading)
		for _, side := range times {
			nanoseconds = append(nanoseconds, side.Median()/float64(calls))
		}
	}
	r.addColumn(column{title: target.Host().Brand + ", measured ns"}, headings, nanoseconds)
	return nil
}
