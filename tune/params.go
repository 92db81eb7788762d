package tune

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// paramSteps returns a step for each parameter that matters to the class. Those of an
// implementation that was not chosen do not.
func (s *search) paramSteps() []step {
	var steps []step
	for _, p := range recipe.Params {
		if !s.runs(p.Trial) || len(s.shapes(p.Trial)) == 0 {
			continue
		}
		choose := s.chooseValue
		if p.IsCrossover() {
			choose = s.chooseCrossover
		}
		steps = append(steps, step{s, p.Name, func(ctx context.Context, deadline time.Time) error {
			return choose(ctx, deadline, p)
		}})
	}
	return steps
}

// opened returns c with whatever else it takes for the implementation that p belongs
// to, if any, to run on pieces of n keys.
func (s *search) opened(c candidate, p *recipe.Param, n int) candidate {
	for _, gate := range p.Gates() {
		if s.recipeOf(c).Get(gate) > n {
			c = s.withParam(c, gate, n)
		}
	}
	return c
}

// chooseValue tries multiples of the default of p.
func (s *search) chooseValue(ctx context.Context, deadline time.Time, p *recipe.Param) error {
	baseline := s.opened(s.holder, p, slices.Min(p.Trial.Sizes))
	values := s.otherValues(p)
	if len(values) == 0 {
		return nil
	}
	var challengers []candidate
	for _, value := range values {
		challengers = append(challengers, s.withParam(baseline, p, value))
	}
	cells := s.cells(s.shapes(p.Trial))
	i, found, err := s.bestOf(ctx, deadline, cells, baseline, challengers)
	if !found {
		return err
	}
	return s.rematch(ctx, deadline, cells, s.withParam(s.holder, p, values[i]))
}

// otherValues returns the values of a trial, but for the one in hand.
func (s *search) otherValues(p *recipe.Param) []int {
	defaults, inHand := s.defaults(), s.recipeOf(s.holder).Get(p)
	var values []int
	for _, factor := range p.Trial.Factors {
		value := int(min(max(math.Round(factor*float64(defaults.Get(p))), float64(p.Min)), float64(p.Max)))
		if value != inHand && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// chooseCrossover times each size with the method of p and without, and puts the
// crossover where the total gain is greatest, so that one noisy size cannot move it.
func (s *search) chooseCrossover(ctx context.Context, deadline time.Time, p *recipe.Param) error {
	shapes := s.shapes(p.Trial)
	cells, values := s.cells(shapes), boundaries(shapes)
	crossingAt := func(n int) candidate { return s.opened(s.withParam(s.holder, p, n), p, n) }

	const without, with = 0, 1
	times, err := s.race(ctx, beforeRematch(deadline), cells, s.withParam(s.holder, p, p.Max), crossingAt(values[0]))
	if err != nil {
		return err
	}
	from := func(least int) policy {
		return func(i int) int {
			if cells[i].n >= least {
				return with
			}
			return without
		}
	}
	var policies []policy
	for _, value := range values {
		policies = append(policies, from(value))
	}
	inHand := from(s.recipeOf(s.holder).Get(p))
	i, found := times.best(policies, inHand)
	if !found {
		return nil
	}
	return s.rematch(ctx, deadline, differing(cells, policies[i], inHand), crossingAt(values[i]))
}

// boundaries returns a size below, between and above those of some ascending shapes.
// Sizes are timed at least twofold apart, so each is about half a step from the nearest.
func boundaries(shapes []shape) []int {
	sizes := []int{int(float64(shapes[0].n) / math.Sqrt2)}
	for i := 1; i < len(shapes); i++ {
		sizes = append(sizes, int(math.Sqrt(float64(shapes[i-1].n)*float64(shapes[i].n))))
	}
	return append(sizes, int(float64(shapes[len(shapes)-1].n)*math.Sqrt2))
}
