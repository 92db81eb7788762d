package words

import (
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/team"
)

// lead has s sort p with the given team, of which it is the first.
func (s *Sorter[W]) lead(members []*Sorter[W], p piece[W]) {
	before := s.team
	s.team = nil
	if size := team.Size(len(members), len(p.words), s.Get(recipe.ParallelMinKeys)); size > 1 {
		s.team = members[:size]
	}
	s.sort(p)
	s.team = before
}

// sortBoth sorts two pieces, and divides any team between them by their sizes.
func (s *Sorter[W]) sortBoth(a, b piece[W]) {
	if len(s.team) == 0 {
		s.sort(a)
		s.sort(b)
		return
	}
	s.sortBothInParallel([2]piece[W]{a, b})
}

func (s *Sorter[W]) sortBothInParallel(pieces [2]piece[W]) {
	members, a, b := s.team, len(pieces[0].words), len(pieces[1].words)
	cut := int(0.5 + float64(len(members))*float64(a)/float64(max(a+b, 1)))
	if cut == 0 || cut == len(members) {
		s.lead(members, pieces[0])
		s.lead(members, pieces[1])
		return
	}
	teams := [2][]*Sorter[W]{members[:cut], members[cut:]}
	team.Run(2, func(i int) { teams[i][0].lead(teams[i], pieces[i]) })
}

// cutsPerThread is how many chains of moves each thread gets on average. Their
// lengths vary widely, so it takes several to keep all threads busy.
const cutsPerThread = 16

func distributeInParallel[W order.Word](d distribution[W]) {
	team.Run(d.stripes, d.classify)
	d.plan()

	// Taking out evenly spaced blocks cuts the long cycles into chains that
	// share no slot.
	cuts := min(d.stripes*cutsPerThread, len(d.source))
	spacing := len(d.source) / max(cuts, 1)
	isCut := func(slot int) bool { return slot%spacing == 0 && slot/spacing < cuts }
	for cut := range cuts {
		copy(d.saved[cut*d.block:], d.slot(cut*spacing))
	}
	team.RunTasks(d.stripes, cuts, func(_, cut int) {
		slot := cut * spacing
		for !isCut(int(d.source[slot])) {
			slot = d.pull(slot)
		}
		copy(d.slot(slot), d.saved[int(d.source[slot])/spacing*d.block:])
		d.source[slot] = int32(slot)
	})
	d.permute()
	d.settle()
}

// sortBucketsInParallel gives the whole team each bucket that would keep one
// thread busy for too long, and shares out the rest.
func (s *Sorter[W]) sortBucketsInParallel(p piece[W], digit stage.Digit[W], first int, edges []int) {
	members := s.team
	bucket := func(i int) piece[W] { return p.part(edges[i], edges[i+1], p.ofBucket(&digit, first+i)) }
	large := func(i int) bool { return edges[i+1]-edges[i] > len(p.words)/(2*len(members)) }
	for i := range len(edges) - 1 {
		if large(i) {
			s.lead(members, bucket(i))
		}
	}
	team.RunTasks(len(members), len(edges)-1, func(thread, i int) {
		if !large(i) {
			members[thread].lead(nil, bucket(i))
		}
	})
}
