package countingsort

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A layout is what every rank knows of all the keys.
type layout[K constraints.Integer] struct {
	*comm.Comm
	span[K]
	held  []int64 // by each rank
	total int64
}

// survey opens the named sort, and returns the layout if nothing is wrong on any rank.
func survey[K constraints.Integer](c *comm.Comm, name string, keys []K, opts []Option, problem error, facts ...ranks.Fact) (l layout[K], err error) {
	var mine span[K]
	if problem == nil {
		mine, problem = localSpan(keys, opts)
	}
	facts = append(facts, ranks.Does("sorts %v keys", order.TypeOf[K]()))
	if l.Comm, err = ranks.Open(c, name, problem, facts...); err != nil {
		return l, err
	}

	type report struct {
		span[K]
		held int64
	}
	reports := make([]report, c.Size())
	if err := comm.Allgather(l.Comm, []report{{mine, int64(len(keys))}}, reports); err != nil {
		return l, fmt.Errorf("countingsort: %w", err)
	}
	for _, r := range reports {
		if l.total == 0 {
			l.span = r.span
		} else if r.held > 0 {
			l.span = l.union(r.span)
		}
		l.held, l.total = append(l.held, r.held), l.total+r.held
	}
	return l, nil
}

// isSparse reports whether the ranks hold too few keys for each to count the whole span, or one
// holds too many for its counters.
func (l layout[K]) isSparse(perValue int64) bool {
	return slices.Max(l.held) > math.MaxUint32 || l.tooWideFor(l.total/int64(l.Size()), perValue)
}
