package tune

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
)

// A search tunes one class.
type search struct {
	*tuner
	class  recipe.Class
	inputs []input

	holder  candidate // the best so far
	wins    []win     // that led to it
	dropped []string  // the changes that a review undid, for people
	skipped []string  // the steps that there was no time for
	verdict verdict

	lastChangedStage int // its index in recipe.Stages, or 0 if none has changed
}

func (t *tuner) newSearches() []*search {
	var searches []*search
	inputs := map[int][]input{} // classes of one width share their keys
	for _, class := range t.classes {
		if inputs[class.KeyBits] == nil {
			inputs[class.KeyBits] = t.newInputs(class.KeyBits)
		}
		// Stages and parameters are tried on the default kernels, for which they are meant.
		holder := t.start[class].withBands(nil)
		searches = append(searches, &search{tuner: t, class: class, inputs: inputs[class.KeyBits], holder: holder})
	}
	return searches
}

// A cell is one input in one shape.
type cell struct {
	input input
	shape
}

func (s *search) cells(shapes []shape) []cell {
	var cells []cell
	for _, shape := range shapes {
		inputs := s.inputs
		if shape.n > s.longestVaried {
			inputs = inputs[:1]
		}
		for _, in := range inputs {
			cells = append(cells, cell{in, shape})
		}
	}
	return cells
}

// shapes returns those of a trial that apply to the class, and that this run can time.
func (s *search) shapes(trial recipe.Trial) []shape {
	threads := max(trial.Threads, 1)
	if !trial.Sorts.Includes(s.class) || threads > runtime.GOMAXPROCS(0) {
		return nil
	}
	var shapes []shape
	for _, n := range trial.Sizes {
		if n <= s.longest {
			shapes = append(shapes, shape{n, threads})
		}
	}
	return shapes
}

// runs reports whether the holder has the implementation that a trial belongs to, if any.
func (s *search) runs(trial recipe.Trial) bool {
	chosen := s.recipeOf(s.holder).Choices()
	return trial.With == "" || slices.Contains(chosen[:], trial.With)
}

// ladder returns shapes for one thread, each a multiple of the last in length.
func ladder(from, to, factor int) []shape {
	var shapes []shape
	for n := from; n <= to; n *= factor {
		shapes = append(shapes, shape{n, 1})
	}
	return shapes
}

const (
	minRounds = 3  // the fewest that have a median and a deviation from it
	maxRounds = 41 // beyond which the error is far below minGain, on a quiet machine
)

// until returns a schedule that checks every candidate, and then times them until a deadline.
func until(deadline time.Time) race.Schedule {
	return race.Schedule{Rounds: minRounds, MaxRounds: maxRounds, Deadline: deadline, CheckOnce: true}
}

// beforeRematch returns a schedule that leaves a third of the time for a rematch.
func beforeRematch(deadline time.Time) race.Schedule {
	return until(deadline.Add(-time.Until(deadline) / 3))
}

// race times two or more candidates in each cell.
func (s *search) race(ctx context.Context, schedule race.Schedule, cells []cell, candidates ...candidate) (timings, error) {
	var encoded [][]byte
	for _, c := range candidates {
		profile := s.encode(s.rules(c))
		// A sort would pass over a profile that it cannot use, and another would be timed.
		if err := sortkernels.Check(sortkernels.WithProfile(profile)); err != nil {
			return nil, err
		}
		encoded = append(encoded, profile)
	}
	var heats []race.Heat
	for _, c := range cells {
		heats = append(heats, c.input.heat(c.shape, s.class.Payload, encoded))
	}
	times, err := schedule.RunAll(ctx, heats)
	if err != nil {
		return nil, err
	}
	s.spreads = append(s.spreads, timings(times).secondOverFirst().Spread)
	return times, nil
}

// bestOf races challengers against a baseline, and returns the best that beats it, if any does.
func (s *search) bestOf(ctx context.Context, deadline time.Time, cells []cell, baseline candidate, challengers []candidate) (index int, found bool, err error) {
	times, err := s.race(ctx, beforeRematch(deadline), cells, append([]candidate{baseline}, challengers...)...)
	if err != nil {
		return 0, false, err
	}
	policies := make([]policy, len(challengers))
	for i := range policies {
		policies[i] = always(1 + i)
	}
	index, found = times.best(policies, always(0))
	return index, found, nil
}

// rematch makes a winner the holder if it beats the holder again. The best of several
// candidates has had the most luck, so its first figures flatter it.
func (s *search) rematch(ctx context.Context, deadline time.Time, cells []cell, winner candidate) error {
	times, err := s.race(ctx, until(deadline), cells, s.holder, winner)
	if err != nil || !wins(times.secondOverFirst()) {
		return err
	}
	var shapes []shape
	for _, c := range cells {
		shapes = append(shapes, c.shape)
	}
	s.wins = append(s.wins, win{before: s.holder, after: winner, shapes: slices.Compact(shapes)})
	s.holder = winner
	return nil
}

// differing returns the cells in which two policies differ.
func differing(cells []cell, a, b policy) []cell {
	var found []cell
	for i, c := range cells {
		if a(i) != b(i) {
			found = append(found, c)
		}
	}
	return found
}
