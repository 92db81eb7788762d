package race

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The tests that look at times run under synctest, whose clock moves only while
// they sleep, and then by exactly what they ask.

// A diary records what a race does.
type diary []string

func (d *diary) note(event string) func() error {
	return func() error {
		*d = append(*d, event)
		return nil
	}
}

// contestant returns one that says its time is the number of events so far.
func (d *diary) contestant(name string) Contestant {
	run := func() (time.Duration, error) {
		*d = append(*d, name)
		return time.Duration(len(*d)), nil
	}
	return Contestant{Name: name, Run: run, Check: d.note("?")}
}

func (d *diary) String() string { return strings.Join(*d, "") }

func sleeper(d time.Duration) Contestant {
	return Contestant{Run: func() (time.Duration, error) { return Time(func() { time.Sleep(d) }), nil }}
}

func TestContestantsTakeTurnsAfterAWarmUp(t *testing.T) {
	var d diary
	times, err := Schedule{Rounds: 2}.Run(t.Context(), Heat{d.note("/"), []Contestant{d.contestant("a"), d.contestant("b")}})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := d.String(), "/a?b?/b?a?/a?b?"; got != want {
		t.Errorf("the race went %s, want %s", got, want)
	}
	if want := []Times{{9, 12}, {7, 14}}; !slices.EqualFunc(times, want, slices.Equal) {
		t.Errorf("got times %v, want %v", times, want)
	}
}

func TestHeatsAreInterleavedAndMayBeCheckedOnce(t *testing.T) {
	var d diary
	heats := []Heat{{d.note("/"), []Contestant{d.contestant("a")}}, {nil, []Contestant{d.contestant("b")}}}
	times, err := Schedule{Rounds: 2, CheckOnce: true}.RunAll(t.Context(), heats)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := d.String(), "/a?b?/ab/ab"; got != want {
		t.Errorf("the race went %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(times), "[[[7ns 10ns]] [[8ns 11ns]]]"; got != want {
		t.Errorf("got times %s, want %s", got, want)
	}
}

func TestDeadlineDecidesTheRoundsWithinLimits(t *testing.T) {
	for budget, want := range map[time.Duration]int{0: 2, 5500 * time.Millisecond: 4, time.Hour: 7} {
		synctest.Test(t, func(t *testing.T) {
			s := Schedule{Rounds: 2, MaxRounds: 7, Deadline: time.Now().Add(budget)}
			times, err := s.Run(t.Context(), Heat{Contestants: []Contestant{sleeper(time.Second)}})
			if err != nil || !slices.Equal(times[0], slices.Repeat(Times{time.Second}, want)) {
				t.Errorf("in %v: got %v, %v; want %d rounds of a second", budget, times, err, want)
			}
		})
	}
}

func TestNoTimeIsZero(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		times, err := Schedule{Rounds: 1}.Run(t.Context(), Heat{Contestants: []Contestant{sleeper(0)}})
		if err != nil || times[0][0] != time.Nanosecond {
			t.Errorf("got %v, %v", times, err)
		}
	})
}

func TestCancellingStopsTheNextTurn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var d diary
	first := d.contestant("a")
	first.Check = func() error {
		cancel()
		return nil
	}
	_, err := Schedule{Rounds: 2}.Run(ctx, Heat{Contestants: []Contestant{first, d.contestant("b")}})
	if !errors.Is(err, context.Canceled) || d.String() != "a" {
		t.Errorf("got %v after %s", err, &d)
	}
}

func TestAnErrorEndsTheRace(t *testing.T) {
	failure := errors.New("failure")
	fail := func() error { return failure }
	for want, spoil := range map[string]func(*Heat){
		"":   func(h *Heat) { h.Deal = fail },
		"/":  func(h *Heat) { h.Contestants[0].Run = func() (time.Duration, error) { return 0, failure } },
		"/a": func(h *Heat) { h.Contestants[0].Check = fail },
	} {
		var d diary
		heat := Heat{d.note("/"), []Contestant{d.contestant("a"), d.contestant("b")}}
		spoil(&heat)
		if _, err := (Schedule{Rounds: 2}).Run(t.Context(), heat); !errors.Is(err, failure) || d.String() != want {
			t.Errorf("got %v after %q, want a failure after %q", err, &d, want)
		}
	}
}

func TestTurnsAreBalanced(t *testing.T) {
	for n := 1; n <= 9; n++ {
		takes, follows := map[[2]int]int{}, map[[2]int]int{}
		for round := 1; round <= 2*n; round++ {
			order := turns(n, round)
			for turn, c := range order {
				takes[[2]int{c, turn}]++
				if turn > 0 {
					follows[[2]int{c, order[turn-1]}]++
				}
			}
		}
		for c := range n {
			for other := range n {
				if got := takes[[2]int{c, other}]; got != 2 {
					t.Errorf("of %d contestants, %d takes turn %d %d times", n, c, other, got)
				}
				if got := follows[[2]int{c, other}]; c != other && got != 2 {
					t.Errorf("of %d contestants, %d follows %d %d times", n, c, other, got)
				}
			}
		}
	}
}
