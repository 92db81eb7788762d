package tune

import (
	"context"
	"slices"
	"time"
)

// confirmationSteps returns the last step of a class that has rules, or had some.
func (s *search) confirmationSteps() []step {
	if len(s.start) == 0 && len(s.holder) == 0 {
		return nil
	}
	// No other band could show a change that is for threads.
	bands := s.allBands()
	for _, b := range s.wonIn {
		if b.threads > 1 {
			bands = append(bands, b)
		}
	}
	return []step{{s, "confirming the gain", bands, func(ctx context.Context, pace time.Duration) error {
		return s.confirm(ctx, pace, bands)
	}}}
}

// confirm times the holder against the start and the defaults. The start stays unless the holder
// clearly beats it, so that a noisy run loses nothing. Either gives way if the defaults clearly win.
func (s *search) confirm(ctx context.Context, pace time.Duration, bands []band) error {
	var field []candidate
	enter := func(c candidate) int {
		if !slices.ContainsFunc(field, c.equals) {
			field = append(field, c)
		}
		return slices.IndexFunc(field, c.equals)
	}
	defaults, start, winner := enter(s.candidateIn(s.defaults)), enter(s.start), enter(s.holder)
	times, err := s.race(ctx, pace, s.typical, bands, field...)
	if err != nil {
		return err
	}
	if winner != start && !isClear(times.gain(winner, start)) {
		s.rejected, winner = s.holder, start
	}
	if isClear(times.gain(defaults, winner)) {
		winner = defaults
	}
	s.holder, s.gain = field[winner], times[:len(s.allBands())].gain(winner, defaults)
	return nil
}
