package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/sortkernels"
)

// A Layout gives the index of each id in an array. The zero Layout changes nothing.
type Layout struct {
	Len int   // of the array, which may have gaps
	At  []int // At[i] is the index of the i-th id
}

// Rearranged returns a plan like p for arrays with other layouts. It is collective.
func (p *Plan) Rearranged(owned, wanted Layout) (*Plan, error) {
	problem := cmp.Or(owned.check("owned", p.owned), wanted.check("wanted", p.wanted))
	if err := p.open("schedule.Schedule.Rearranged", problem); err != nil {
		return nil, err
	}
	r := newPlan(p.comm, 0, 0)
	r.oneArray = owned.Len == wanted.Len && !owned.isZero() && !wanted.isZero() && distinct.All(nil, slices.Concat(owned.At, wanted.At))
	r.owned, r.serves = owned.apply(p.owned, p.serves)
	r.wanted, r.wants = wanted.apply(p.wanted, p.wants)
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
