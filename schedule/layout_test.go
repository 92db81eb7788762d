package schedule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/schedule"
)

func TestOneArrayOnlyWhereTheLayoutsAreApart(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error {
		me, other := c.Rank(), 1-c.Rank()
		s, err := schedule.New(c, 2, []schedule.Source{{Rank: other, Position: 1}, {Rank: other, Position: 0}})
		if err != nil {
			return err
		}
		cells := schedule.Layout{Len: 4, At: []int{1, 2}}
		apart, err := s.Rearranged(cells, schedule.Layout{Len: 4, At: []int{0, 3}})
		if err != nil {
			return err
		}
		sharing, err := s.Rearranged(cells, schedule.Layout{Len: 4, At: []int{0, 2}})
		if err != nil {
			return err
		}

		a, b := []int{0, 10 + me, 20 + me, 0, 0}[:4], make([]int, 4)
		for name, err := range map[string]error{
			"a shared place": schedule.Gather(sharing, a, a),
			"a shifted copy": schedule.Gather(apart, a, a[1:5]),
			"crossed fields": schedule.BeginGather(apart, schedule.Field[int]{Owned: a, Wanted: b}, schedule.Field[int]{Owned: b, Wanted: a}).End(),
		} {
			if err == nil || !strings.Contains(err.Error(), "overlap") {
				t.Errorf("%s gives the error %v", name, err)
			}
		}
		if err := schedule.Gather(apart, a, a); err != nil {
			return err
		}
		err = schedule.Scatter(apart, a, a, comm.Sum)
		if want := []int{20 + other, 2 * (10 + me), 2 * (20 + me), 10 + other}; !slices.Equal(a, want) {
			t.Errorf("rank %d has %v, want %v", me, a, want)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
