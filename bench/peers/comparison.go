//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/results"
)

const ourName = results.Lanesort

// A comparison is a contest between lanesort and peers, before it has any memory.
type comparison struct {
	name   string
	start  func(*rand.Rand) (harness.Contest, error)
	isSlow bool // whether a round takes many seconds
}

// contestOf returns a contest in which a turn works on some arrays of n items each.
func contestOf(heat race.Heat, n, arrays int) harness.Contest {
	return harness.Contest{Case: harness.Case{Size: int64(n)}, Heat: heat, Batch: arrays}
}

func (o options) chooses(c comparison) bool {
	return o.pattern.MatchString(c.name) && (o.anywhere || slices.Contains(o.shown, c.name))
}

// checkChoice refuses a pattern that matches nothing, and a page with a figure that cannot be measured.
func (o options) checkChoice(all []comparison) error {
	for _, name := range o.shown {
		if !slices.ContainsFunc(all, func(c comparison) bool { return c.name == name }) {
			return fmt.Errorf("the page shows %s, which is no contest", name)
		}
	}
	if !slices.ContainsFunc(all, o.chooses) {
		return fmt.Errorf("no contest matches %q: -list names the page's, and -list -run . all", o.pattern)
	}
	return nil
}
