package tune

import (
	"context"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// stageSteps returns a step for each stage that offers the class a choice.
func (s *search) stageSteps() []step {
	var steps []step
	for _, stage := range recipe.Stages {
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
	var challengers []candidate
	for _, name := range stage.Offered(s.target, s.class) {
		if name != s.recipeOf(s.holder).Choice(stage) {
			challengers = append(challengers, s.withStage(s.holder, stage, name))
		}
	}
	cells := s.cells(s.shapes(stage.Trial))
	i, found, err := s.bestOf(ctx, deadline, cells, s.holder, challengers)
	if !found {
		return err
	}
	return s.rematch(ctx, deadline, cells, challengers[i])
}
