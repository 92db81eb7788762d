package countingsort

import (
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A layout is what every rank knows of all the keys.
type layout[K constraints.Integer] struct {
	span[K]
	starts []int64 // the global position of each rank's first key, and then the total
}

func (l layout[K]) total() int64 { return l.starts[len(l.starts)-1] }

// A setup is what all ranks of a sort must have in common.
type setup struct {
	KeyBits, IdxBytes int
	Signed            bool
}

const noPayload = -1

func (s setup) String() string {
	text := fmt.Sprintf("int%d keys", s.KeyBits)
	if !s.Signed {
		text = "u" + text
	}
	if s.IdxBytes != noPayload {
		text += fmt.Sprintf(" with %d-byte indices", s.IdxBytes)
	}
	return text
}

// survey returns the layout, once the ranks have found that nothing is wrong on any.
func survey[K constraints.Integer](c *comm.Comm, keys []K, opts []Option, idxBytes int, problem error) (l layout[K], err error) {
	var mine span[K]
	if problem == nil {
		mine, problem = localSpan(keys, opts)
	}
	if err := c.Agree(problem); err != nil {
		return l, err
	}

	type report struct {
		Setup  setup
		Held   int64
		Lo, Hi uint64
	}
	own := report{setup{8 * raw.Size[K](), idxBytes, order.IsSigned[K]()}, int64(len(keys)), uint64(mine.Lo), uint64(mine.Hi)}
	reports := make([]report, c.Size())
	if err := comm.Allgather(c.Library(), []report{own}, reports); err != nil {
		return l, fmt.Errorf("countingsort: %w", err)
	}

	l.starts = make([]int64, 1, c.Size()+1)
	for rank, r := range reports {
		if first := reports[0].Setup; r.Setup != first {
			return l, &comm.RankError{Rank: rank, Err: fmt.Errorf("countingsort: it sorts %v, but rank 0 sorts %v", r.Setup, first)}
		}
		if theirs := (span[K]{K(r.Lo), K(r.Hi)}); l.total() == 0 {
			l.span = theirs
		} else if r.Held > 0 {
			l.span = l.union(theirs)
		}
		if err := checkWidth(integerOf(l.Lo), integerOf(l.Hi)); err != nil {
			return l, &comm.RankError{Rank: rank, Err: err}
		}
		l.starts = append(l.starts, l.total()+r.Held)
	}
	return l, nil
}
