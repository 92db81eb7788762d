package tune

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A search tunes one class.
type search struct {
	*tuner
	inputs
	class recipe.Class

	start  candidate // the rules of the profile that is being replaced
	holder candidate // the best so far
	wonIn  []band    // where each change that led to it gained

	// These two come from the last step.
	gain     race.Ratio // of the holder over the defaults, at all lengths
	rejected candidate  // what the search found, if that was not clearly faster than its start
}

func (t *tuner) startSearches() {
	byWidth := map[int]inputs{} // classes of one width share their memory
	for _, class := range t.classes {
		if _, made := byWidth[class.KeyBits]; !made {
			byWidth[class.KeyBits] = t.inputsOf(class.KeyBits)
		}
		s := &search{tuner: t, class: class, inputs: byWidth[class.KeyBits]}
		s.start = s.candidateIn(t.old)
		s.holder = s.start
		t.searches = append(t.searches, s)
	}
}

const (
	minRounds = 5    // are run however late it is. Fewer say too little about the error
	maxRounds = 1000 // beyond which the error is far below minGain
)

// race times candidates in each band, for a time that is pace times the band's weight.
func (s *search) race(ctx context.Context, pace time.Duration, supplies []input, bands []band, candidates ...candidate) (timings, error) {
	var encoded [][]byte
	for _, c := range candidates {
		profile := s.encode(s.amongOthers(c))
		// A sort would pass over a profile that it cannot use, and another would be timed.
		if _, err := engine.Here().ParseProfile(profile); err != nil {
			return nil, err
		}
		encoded = append(encoded, profile)
	}
	var all timings
	for _, b := range bands {
		schedule := race.Schedule{Rounds: minRounds, MaxRounds: maxRounds, Deadline: time.Now().Add(scale(pace, b.weight())), CheckOnce: true}
		times, err := schedule.Run(ctx, s.heat(supplies, b, encoded))
		if err != nil {
			return nil, err
		}
		all = append(all, times)
	}
	s.spreads = append(s.spreads, all.gain(len(candidates)-1, 0).Spread)
	return all, nil
}

// heat returns a contestant for each encoded profile. Each round draws an input and a length.
func (s *search) heat(supplies []input, b band, encoded [][]byte) race.Heat {
	var dealt int
	heat := race.Heat{Deal: func() error {
		dealt = s.random.IntN(len(supplies))
		return supplies[dealt].deal(b.length(s.random))
	}}
	for _, profile := range encoded {
		var sorts []race.Contestant
		for _, in := range supplies {
			sorts = append(sorts, in.contestant(profile, s.class.Payload, b.threads))
		}
		heat.Contestants = append(heat.Contestants, race.Contestant{
			Run:   func() (time.Duration, error) { return sorts[dealt].Run() },
			Check: func() error { return sorts[dealt].Check() },
		})
	}
	return heat
}

// challenge makes the best of some challengers the holder, if it clearly wins a rematch. The best
// of several has had the most luck, so its first figures flatter it.
func (s *search) challenge(ctx context.Context, pace time.Duration, bands []band, challengers []candidate) error {
	field := []candidate{s.holder}
	for _, c := range challengers {
		if !slices.ContainsFunc(field, c.equals) {
			field = append(field, c)
		}
	}
	if len(field) == 1 {
		return nil
	}
	times, err := s.race(ctx, pace, s.typical, bands, field...)
	if err != nil {
		return err
	}
	best := 1
	for i := 2; i < len(field); i++ {
		if times.gain(i, best).Log > 0 {
			best = i
		}
	}
	if times.gain(best, 0).Log < minGain {
		return nil
	}
	return s.rematch(ctx, pace, bands, field[best])
}

// maxRematches bounds the time for a gain that stays in doubt. Most are settled by the first.
const maxRematches = 4

// rematch races a challenger against the holder until its gain is clear, or too small.
func (s *search) rematch(ctx context.Context, pace time.Duration, bands []band, challenger candidate) error {
	var gains []race.Ratio
	for range maxRematches {
		times, err := s.race(ctx, pace, s.typical, bands, s.holder, challenger)
		if err != nil {
			return err
		}
		gains = append(gains, times.gain(1, 0))
		switch gain := race.GeometricMean(gains); {
		case gain.Log < minGain:
			return nil
		case gain.Log > winningErrors*gain.StdErr:
			return s.adopt(ctx, pace, bands, challenger, gain)
		}
	}
	return nil
}

// adopt makes a winner the holder, unless it costs even keys more than it gains on all. The radix
// passes pay only on those, and a small gain is not worth a large loss to a program that sorts nothing else.
func (s *search) adopt(ctx context.Context, pace time.Duration, bands []band, winner candidate, gain race.Ratio) error {
	if len(s.even) > 0 {
		times, err := s.race(ctx, pace, s.even, bands, s.holder, winner)
		if err != nil || times.gain(0, 1).Log > gain.Log {
			return err
		}
	}
	s.holder, s.wonIn = winner, append(s.wonIn, bands...)
	return nil
}
