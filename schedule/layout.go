package schedule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/sortkernels"
)

// A Layout says where in a caller's own memory the ids lie. The zero Layout
// leaves a side as it is.
type Layout struct {
	Len int   // of the array, which may have gaps
	At  []int // At[i] is the index of the i-th id
}

// Rearranged returns a schedule like s for arrays with other layouts, as with
// halos, padding or blocking. It is collective. If the two layouts are equally
// long and share no index, one array may be both owned and wanted.
func (s *Schedule) Rearranged(owned, wanted Layout) (*Schedule, error) {
	problem := cmp.Or(owned.check("owned", s.owned), wanted.check("wanted", s.wanted))
	if _, err := ranks.Open(s.comm, "schedule.Schedule.Rearranged", problem); err != nil {
		return nil, err
	}
	r := &Schedule{comm: s.comm}
	r.oneArray = owned.Len == wanted.Len && !owned.isZero() && !wanted.isZero() && distinct.All(nil, slices.Concat(owned.At, wanted.At))
	r.owned, r.serves = owned.apply(s.owned, s.serves)
	r.wanted, r.wants = wanted.apply(s.wanted, s.wants)
	return r, nil
}

func (l Layout) isZero() bool { return l.Len == 0 && l.At == nil }

func (l Layout) check(side string, ids int) error {
	if l.isZero() {
		return nil
	}
	if len(l.At) != ids || l.Len < ids {
		return fmt.Errorf("schedule: the %s layout has %d places in a length of %d, for %d ids", side, len(l.At), l.Len, ids)
	}
	sorted := slices.Clone(l.At)
	sortkernels.Sort(sorted)
	for i, at := range sorted {
		if at < 0 || at >= l.Len || i > 0 && at == sorted[i-1] {
			return fmt.Errorf("schedule: index %d of the %s layout is used twice, or is not in [0, %d)", at, side, l.Len)
		}
	}
	return nil
}

func (l Layout) apply(length int, links []link) (int, []link) {
	if l.isZero() {
		return length, links
	}
	links = slices.Clone(links)
	for i := range links {
		link := &links[i]
		indexes := make([]int, 0, link.count)
		for place := range link.places.all() {
			indexes = append(indexes, l.At[place])
		}
		link.places, link.repeats = newPlaces(indexes), slices.Clone(link.repeats)
		for j, r := range link.repeats {
			link.repeats[j] = repeat{r.value, l.At[r.first], l.At[r.place]}
		}
	}
	return l.Len, links
}
