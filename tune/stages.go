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

// chooseStage tries each implementation of a stage as the only change to the holder.
func (s *search) chooseStage(ctx context.Context, deadline time.Time, stage *recipe.Stage) error {
	if !s.runs(stage.Trial) {
		return nil
	}
	inHand := s.recipeOf(s.holder).Choice(stage)
	var challengers []candidate
	for _, name := range stage.Offered(s.target, s.class) {
		if name != inHand {
			challengers = append(challengers, s.withStage(s.holder, stage, name))
		}
	}
	cells := s.cells(s.shapes(stage.Trial))
	i, found, err := s.bestOf(ctx, deadline, cells, s.holder, challengers)
	if !found {
		return err
	}
	err = s.rematch(ctx, deadline, cells, challengers[i])
	if s.recipeOf(s.holder).Choice(stage) != inHand {
		s.lastChangedStage = slices.Index(recipe.Stages, stage)
	}
	return err
}
