package tune

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// stageSteps returns a step for each stage that offers the class a choice.
func (s *search) stageSteps() []step { return s.stepsFor(recipe.Stages) }

// revisitSteps returns those steps again for the stages that were settled before a later
// one changed. What is fastest within one pass may not be so within its rival.
func (s *search) revisitSteps() []step { return s.stepsFor(recipe.Stages[:s.lastChangedStage]) }

func (s *search) stepsFor(stages []*recipe.Stage) []step {
	var steps []step
	for _, stage := range stages {
		if len(stage.Offered(s.target, s.class)) > 1 && len(s.shapes(stage.Trial)) > 0 {
			steps = append(steps, step{s, stage.Name, func(ctx context.Context, deadline time.Time) error {
				return s.chooseStage(ctx, deadline, stage)
			}})
		}
	}
	return steps
}

// chooseStage tries each implementation of a stage as the only change to the holder. One
// may lose only because a stage within it is badly chosen, so those are varied next.
func (s *search) chooseStage(ctx context.Context, deadline time.Time, stage *recipe.Stage) error {
	if !s.runs(stage.Trial) {
		return nil
	}
	var alone, varied []candidate
	for _, name := range s.alternatives(stage) {
		challenger := s.withStage(s.holder, stage, name)
		alone = append(alone, challenger)
		varied = append(varied, s.variedWithin(challenger, name)...)
	}
	cells, winsBefore := s.cells(s.shapes(stage.Trial)), len(s.wins)
	for _, challengers := range [][]candidate{alone, varied} {
		if err := s.challenge(ctx, deadline, cells, challengers); err != nil {
			return err
		}
		if len(s.wins) > winsBefore {
			s.lastChangedStage = slices.Index(recipe.Stages, stage)
			break
		}
	}
	return nil
}

// alternatives returns the implementations of a stage, but for the holder's.
func (s *search) alternatives(stage *recipe.Stage) []string {
	inHand := s.recipeOf(s.holder).Choice(stage)
	return slices.DeleteFunc(stage.Offered(s.target, s.class), func(name string) bool { return name == inHand })
}

// variedWithin returns c with each alternative for the stages that belong to an implementation.
func (s *search) variedWithin(c candidate, implementation string) []candidate {
	var varied []candidate
	for _, inner := range recipe.Stages {
		if inner.Trial.With == implementation {
			for _, name := range s.alternatives(inner) {
				varied = append(varied, s.withStage(c, inner, name))
			}
		}
	}
	return varied
}

// challenge makes the best of some challengers the holder, if it wins twice.
func (s *search) challenge(ctx context.Context, deadline time.Time, cells []cell, challengers []candidate) error {
	if len(challengers) == 0 {
		return nil
	}
	i, found, err := s.bestOf(ctx, deadline, cells, s.holder, challengers)
	if !found {
		return err
	}
	return s.rematch(ctx, deadline, cells, challengers[i])
}
