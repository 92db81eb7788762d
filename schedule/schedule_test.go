package schedule_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

// A pattern holds every rank's owned length and sources.
type pattern struct {
	owned   []int
	sources [][]schedule.Source
}

// randomPattern mixes runs, single places, repeats and holes.
func randomPattern(ranks int, r *rand.Rand) pattern {
	p := pattern{make([]int, ranks), make([][]schedule.Source, ranks)}
	for rank := range ranks {
		p.owned[rank] = r.IntN(3) * r.IntN(40)
	}
	for rank := range ranks {
		for range r.IntN(3) * r.IntN(12) {
			from := r.IntN(ranks)
			if p.owned[from] == 0 {
				p.sources[rank] = append(p.sources[rank], schedule.Source{Rank: schedule.Nobody})
				continue
			}
			start := r.IntN(p.owned[from])
			for i := range 1 + r.IntN(2)*r.IntN(p.owned[from]-start) {
				p.sources[rank] = append(p.sources[rank], schedule.Source{Rank: from, Position: start + i})
			}
		}
	}
	return p
}

// A shape is how one field is stored. The side of each id is at its index in at.
type shape struct {
	levels int
	order  schedule.Order
	layout schedule.Layout
}

func (s shape) array(ids int, value func(id, level int) int) []int {
	n := ids
	if s.layout.At != nil {
		n = s.layout.Len
	}
	data := slices.Repeat([]int{-7}, n*s.levels)
	for id := range ids {
		at := id
		if s.layout.At != nil {
			at = s.layout.At[id]
		}
		for level := range s.levels {
			data[[...]int{schedule.ByID: at*s.levels + level, schedule.ByLevel: level*n + at}[s.order]] = value(id, level)
		}
	}
	return data
}

func ownedValue(rank int) func(int, int) int {
	return func(id, level int) int { return 1000*rank + 10*id + level }
}

func wantedValue(rank int) func(int, int) int {
	return func(id, level int) int { return (rank*31+id*17+level*5)%2000 - 3 }
}

var ops = map[comm.Op]func(a, b int) int{
	comm.Sum: func(a, b int) int { return a + b }, comm.Prod: func(a, b int) int { return a * b },
	comm.Min: func(a, b int) int { return min(a, b) }, comm.Max: func(a, b int) int { return max(a, b) },
	comm.Replace: func(_, b int) int { return b },
}

// check runs a gather and a scatter at once, and compares both with a serial lookup.
func (p pattern) check(c *comm.Comm, seed uint64) error {
	me, shared, own := c.Rank(), rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, uint64(1+c.Rank())))
	owned, sources := p.owned[me], p.sources[me]
	s, err := schedule.New(c, owned, sources)
	if err != nil {
		return err
	}
	var ownedLayout, wantedLayout schedule.Layout
	if shared.IntN(3) == 0 {
		ownedLayout = schedule.Layout{Len: owned + 3, At: own.Perm(owned + 3)[:owned]}
		if own.IntN(2) == 0 {
			wantedLayout = schedule.Layout{Len: len(sources) + 1, At: own.Perm(len(sources) + 1)[1:]}
		}
		if s, err = s.Rearranged(ownedLayout, wantedLayout); err != nil {
			return err
		}
	}

	op := comm.Sum + comm.Op(shared.IntN(len(ops)))
	var gathers, scatters []schedule.Field[int]
	var want [][]int
	for range 1 + shared.IntN(2) {
		levels := 1 + shared.IntN(2)*shared.IntN(4)
		from, to := shape{levels, schedule.Order(own.IntN(2)), ownedLayout}, shape{levels, schedule.Order(own.IntN(2)), wantedLayout}
		field := func() schedule.Field[int] {
			return schedule.Field[int]{
				Owned: from.array(owned, ownedValue(me)), Wanted: to.array(len(sources), wantedValue(me)),
				Levels: levels, OwnedOrder: from.order, WantedOrder: to.order,
			}
		}
		gathers, scatters = append(gathers, field()), append(scatters, field())
		want = append(want, to.array(len(sources), func(id, level int) int {
			if sources[id].Rank == schedule.Nobody {
				return wantedValue(me)(id, level)
			}
			return ownedValue(sources[id].Rank)(sources[id].Position, level)
		}), from.array(owned, func(id, level int) int {
			value := ownedValue(me)(id, level)
			for rank, sources := range p.sources {
				for i, source := range sources {
					if source == (schedule.Source{Rank: me, Position: id}) {
						value = ops[op](value, wantedValue(rank)(i, level))
					}
				}
			}
			return value
		}))
	}

	gather, scatter := schedule.BeginGather(s, gathers...), schedule.BeginScatter(s, op, scatters...)
	gather.Test()
	if err := cmp.Or(scatter.End(), gather.End()); err != nil {
		return err
	}
	for i := range gathers {
		if !slices.Equal(gathers[i].Wanted, want[2*i]) || !slices.Equal(scatters[i].Owned, want[2*i+1]) {
			return fmt.Errorf("%v: got %+v and %+v, want %v", op, gathers[i], scatters[i], want[2*i:][:2])
		}
	}
	return nil
}

func TestRandomPatterns(t *testing.T) {
	for seed := range uint64(170) {
		p := randomPattern(1+int(seed%17), rand.New(rand.NewPCG(seed, 99)))
		if err := faulttest.RunOnAny(len(p.owned), seed, func(c *comm.Comm) error { return p.check(c, seed) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestFaults(t *testing.T) {
	p := ring(3, 2, 0, 2)
	faulttest.Check(t, 3, func(c *comm.Comm) error { return p.check(c, 1) })
}

// ring has each rank own four values, and want the given ones of the next rank.
func ring(ranks int, positions ...int) pattern {
	p := pattern{slices.Repeat([]int{4}, ranks), make([][]schedule.Source, ranks)}
	for rank := range ranks {
		for _, position := range positions {
			p.sources[rank] = append(p.sources[rank], schedule.Source{Rank: (rank + 1) % ranks, Position: position})
		}
	}
	return p
}

func run(t *testing.T, p pattern, body func(*comm.Comm, *schedule.Schedule, *commtest.Counter) error) {
	t.Helper()
	err := local.Run(len(p.owned), func(c *comm.Comm) error {
		counter := &commtest.Counter{Space: c.Space()}
		c = comm.New(counter)
		s, err := schedule.New(c, p.owned[c.Rank()], p.sources[c.Rank()])
		if err != nil {
			return err
		}
		return body(c, s, counter)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestOneMessageCarriesEachValueOnce(t *testing.T) {
	run(t, ring(2, 3, 1, 3, 3), func(_ *comm.Comm, s *schedule.Schedule, counter *commtest.Counter) error {
		field := func() schedule.Field[int32] {
			return schedule.Field[int32]{Owned: make([]int32, 4), Wanted: make([]int32, 4)}
		}
		const stampBytes = 128
		sends, bytes := counter.Sends.Load(), counter.BytesSent.Load()
		err := cmp.Or(schedule.BeginGather(s, field(), field()).End(), schedule.BeginScatter(s, comm.Sum, field(), field()).End())
		if sends, bytes = counter.Sends.Load()-sends, counter.BytesSent.Load()-bytes; sends != 2 || bytes != 2*(stampBytes+2*2*4) {
			return fmt.Errorf("two steps of two fields sent %d bytes in %d messages", bytes, sends)
		}
		return err
	})
}

func TestSumsAreTakenInRankOrder(t *testing.T) {
	for seed := range uint64(12) {
		err := faulttest.RunOnAny(4, 4*seed, func(c *comm.Comm) error {
			s, err := schedule.New(c, 1, []schedule.Source{{Rank: 2}})
			if err != nil {
				return err
			}
			owned := []float64{0}
			err = schedule.Scatter(s, []float64{1, 1e100, -1e100, 3}[c.Rank():][:1], owned, comm.Sum)
			if c.Rank() == 2 && owned[0] != 3 {
				return fmt.Errorf("the sum is %v", owned[0])
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const runs = 200
	run(t, ring(2, 3, 1, 3), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) (err error) {
		owned, wanted := make([]float64, 4), make([]float64, 3)
		step := func() {
			err = cmp.Or(err, schedule.Gather(s, owned, wanted), schedule.Scatter(s, wanted, owned, comm.Max))
		}
		if c.Rank() == 1 {
			for range runs + 1 {
				step()
			}
		} else if allocs := testing.AllocsPerRun(runs, step); allocs > 0 {
			return fmt.Errorf("a step allocates %v times", allocs)
		}
		return err
	})
}

func TestWrongStepWritesNothingAndHangsNobody(t *testing.T) {
	for want, wrong := range map[string]func(s *schedule.Schedule, owned, wanted []int) error{
		"owned has 3 elements":  func(s *schedule.Schedule, owned, wanted []int) error { return schedule.Gather(s, owned[1:], wanted) },
		"wanted has 1 elements": func(s *schedule.Schedule, owned, wanted []int) error { return schedule.Gather(s, owned, wanted[1:]) },
		"overlap":               func(s *schedule.Schedule, owned, _ []int) error { return schedule.Gather(s, owned, owned[2:]) },
		"holds pointers":        func(s *schedule.Schedule, _, _ []int) error { return schedule.Gather[*int](s, nil, nil) },
		"-2 levels": func(s *schedule.Schedule, _, _ []int) error {
			return schedule.BeginGather(s, schedule.Field[int]{Levels: -2}).End()
		},
	} {
		run(t, ring(3, 0, 1), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
			owned, wanted, step := []int{1, 2, 3, 4}, []int{0, 0}, schedule.Gather[int]
			if c.Rank() == 1 {
				step = wrong
			}
			err, want := step(s, owned, wanted), []string{"rank 1 had wrong arguments", want, "<nil>"}[c.Rank()]
			if !strings.Contains(fmt.Sprint(err), want) || (wanted[1] == 2) != (err == nil) || owned[3] != 4 {
				return fmt.Errorf("got %v and %v, %w; want %q", owned, wanted, err, want)
			}
			if err := schedule.Gather(s, owned, wanted); err != nil || wanted[1] != 2 {
				return fmt.Errorf("the next step gives %v, %w", wanted, err)
			}
			return nil
		})
	}
	run(t, ring(1, 0), func(_ *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
		step := schedule.BeginScatter(s, 0, schedule.Field[int]{Owned: make([]int, 4), Wanted: make([]int, 1)})
		if first, second := fmt.Sprint(step.End()), fmt.Sprint(step.End()); !strings.Contains(first, "Op(0)") || !strings.Contains(second, "not under way") {
			return fmt.Errorf("got %s, then %s", first, second)
		}
		return nil
	})
}

func TestBadPlanIsAnErrorOnEveryRank(t *testing.T) {
	run(t, ring(3, 0), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
		var badRank, badPosition []schedule.Source
		var twice schedule.Layout
		if c.Rank() == 2 {
			badRank, badPosition = []schedule.Source{{Rank: 3}}, []schedule.Source{{Position: 4}}
			twice = schedule.Layout{Len: 9, At: []int{0, 5, 1, 5}}
		}
		_, first := schedule.New(c, 4, badRank)
		_, second := schedule.New(c, 4, badPosition)
		_, third := s.Rearranged(twice, schedule.Layout{})
		for want, err := range map[string]error{
			"rank 2: schedule: value 0 is wanted from rank 3": first, "rank 2 wants position 4": second, "index 5 of the owned": third,
		} {
			if !strings.Contains(fmt.Sprint(err), want) {
				return fmt.Errorf("got %w, want %q", err, want)
			}
		}
		return ring(3, 1).check(c, 2)
	})
}
