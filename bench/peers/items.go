//go:build peers

package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

// items is like a [race.Batch] of what is not a number: arrays of one length, end
// to end. The contest fills dealt.
type items[E comparable] struct {
	n           int // in an array
	compare     func(a, b E) int
	dealt, work []E
}

func newItems[E comparable](n, arrays int, compare func(a, b E) int) items[E] {
	return items[E]{n, compare, make([]E, n*arrays), make([]E, n*arrays)}
}

// ours returns lanesort's contestant, which calls sort on a copy of each array.
func (b items[E]) ours(sort func([]E)) race.Contestant {
	c := b.peer(ourName, sort)
	c.Check = check(ourName, func() bool {
		for from := 0; from < len(b.work); from += b.n {
			if !workload.IsSortFuncOf(b.work[from:from+b.n], b.dealt[from:from+b.n], b.compare) {
				return false
			}
		}
		return true
	})
	return c
}

// peer is like ours, but unchecked: a check can take half as long as the sort.
func (b items[E]) peer(name string, sort func([]E)) race.Contestant {
	return race.Contestant{Name: name, Run: func() (time.Duration, error) {
		copy(b.work, b.dealt)
		return race.Time(func() {
			for from := 0; from < len(b.work); from += b.n {
				sort(b.work[from : from+b.n])
			}
		}), nil
	}}
}

// contest returns one that collects each deal's garbage at once, or whoever ran
// first would share the machine with the collector.
func (b items[E]) contest(deal func(), contestants ...race.Contestant) harness.Contest {
	dealAndCollect := func() error {
		deal()
		runtime.GC()
		return nil
	}
	return contestOf(race.Heat{Deal: dealAndCollect, Contestants: contestants}, b.n, len(b.dealt)/b.n)
}

func check(name string, isRight func() bool) func() error {
	return func() error {
		if !isRight() {
			return fmt.Errorf("%s gave %w", name, race.ErrWrong)
		}
		return nil
	}
}
