package hypercube

import (
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

func TestClassicStepByStep(t *testing.T) {
	states := [][][]int{
		{{2, 8, 13, 16}, {5, 6, 10, 11}, {3, 4, 9, 12}, {1, 7, 14, 15}},
		{{2, 3, 4, 8}, {1, 5, 6, 7}, {9, 12, 13, 16}, {10, 11, 14, 15}},
		{{1, 2, 3}, {4, 5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}},
	}
	err := local.Run(4, func(c *comm.Comm) error {
		s := classicSorter[int]{job: &job{Comm: c, plan: engine.Default()}, keys: states[0][c.Rank()], pivots: []int{3, 8, 12}}
		for i, bit := range []int{2, 1} {
			if err := s.step(bit); err != nil {
				return err
			}
			if err := sortcases.Same(s.keys, states[i+1][c.Rank()]); err != nil {
				t.Errorf("rank %d after step %d: %v", c.Rank(), i+1, err)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
