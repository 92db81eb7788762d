package schedule_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

// A twin is a field whose values are made from those of a field of ints.
type twin struct {
	field schedule.AnyField
	check func() error // that they still are
}

func twinOf[T comparable](ints schedule.Field[int64], from func(int64) T) twin {
	convert := func(values []int64) (converted []T) {
		for _, value := range values {
			converted = append(converted, from(value))
		}
		return converted
	}
	f := schedule.Field[T]{
		Owned: convert(ints.Owned), Wanted: convert(ints.Wanted),
		Levels: ints.Levels, OwnedOrder: ints.OwnedOrder, WantedOrder: ints.WantedOrder,
	}
	return twin{f, func() error {
		return cmp.Or(same(f.Owned, convert(ints.Owned)), same(f.Wanted, convert(ints.Wanted)))
	}}
}

func as[T constraints.Integer | constraints.Float](x int64) T { return T(x) }

type point struct{ X, Y float32 }

// checkMixed runs a step on many types at once, and compares it with a step on ints.
// An op of 0 is a gather.
func (p pattern) checkMixed(c *comm.Comm, op comm.Op, levels int) error {
	s, err := schedule.New(c, p.owned[c.Rank()], p.sources[c.Rank()])
	if err != nil {
		return err
	}
	r := rand.New(rand.NewPCG(uint64(c.Rank()), 1))
	draw := func(ids int) (values []int64) {
		for range ids * levels {
			values = append(values, r.Int64N(100))
		}
		return values
	}
	ints := schedule.Field[int64]{
		Owned: draw(s.Owned()), Wanted: draw(s.Wanted()),
		Levels: levels, OwnedOrder: schedule.Order(r.IntN(2)), WantedOrder: schedule.Order(r.IntN(2)),
	}
	// These wrap round as ints do. Their odd sizes put the next out of alignment.
	twins := []twin{
		twinOf(ints, as[int8]), twinOf(ints, as[int64]), twinOf(ints, as[uint8]), twinOf(ints, as[int16]), twinOf(ints, as[uint32]),
		twinOf(ints, func(x int64) [3]uint16 { return [3]uint16{uint16(x), uint16(x), uint16(x)} }),
		twinOf(ints, as[uintptr]), twinOf(ints, as[int32]),
	}
	if op != comm.Prod {
		twins = append(twins,
			twinOf(ints, func(x int64) [3]float64 { return [3]float64{float64(x), 2 * float64(x), 0} }),
			twinOf(ints, func(x int64) [2]point { return [2]point{{X: float32(x)}, {Y: 3 * float32(x)}} }))
	}
	if op != comm.Prod && op != comm.Min && op != comm.Max {
		twins = append(twins,
			twinOf(ints, func(x int64) complex128 { return complex(float64(x), -float64(x)) }),
			twinOf(ints, func(x int64) [2]complex64 { return [2]complex64{complex(0, float32(x))} }))
	}
	if op == 0 || op == comm.Replace {
		twins = append(twins, twinOf(ints, func(x int64) bool { return x%2 == 0 }), twinOf(ints, func(int64) struct{} { return struct{}{} }))
	}
	var fields []schedule.AnyField
	for _, t := range twins {
		fields = append(fields, t.field)
	}
	var mixed, plain schedule.Step
	if op == 0 {
		mixed, plain = s.BeginGather(fields...), schedule.BeginGather(s, ints)
	} else {
		mixed, plain = s.BeginScatter(op, fields...), schedule.BeginScatter(s, op, ints)
	}
	err = cmp.Or(mixed.End(), plain.End())
	for _, t := range twins {
		err = cmp.Or(err, t.check())
	}
	return err
}

func TestFieldsOfManyTypes(t *testing.T) {
	for seed := range uint64(120) {
		p, op := randomPattern(1+int(seed%7), rand.New(rand.NewPCG(seed, 5))), comm.Op(seed%6)
		err := faulttest.RunOnAny(len(p.owned), seed/6, func(c *comm.Comm) error { return p.checkMixed(c, op, 1+int(seed%5)/2) })
		if err != nil {
			t.Fatalf("seed %d, %v: %v", seed, op, err)
		}
	}
}

func TestMixedFaults(t *testing.T) {
	faulttest.Check(t, 3, func(c *comm.Comm) error { return ring(3, 2, 0, 2).checkMixed(c, comm.Sum, 2) })
}

func TestComplexProduct(t *testing.T) {
	run(t, ring(2, 1, 1), func(_ *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
		owned := []complex128{1, 1 + 1i, 1, 1}
		return cmp.Or(schedule.ScatterAny(s, []complex128{1i, 2i}, owned, comm.Prod), same(owned, []complex128{1, -2 - 2i, 1, 1}))
	})
}

func zeros[T any](s *schedule.Schedule) schedule.Field[T] {
	return schedule.Field[T]{Owned: make([]T, s.Owned()), Wanted: make([]T, s.Wanted())}
}

func TestMixedStepIsOneMessageAndAllocatesNothing(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const runs = 100
	run(t, ring(2, 3, 1, 3), func(c *comm.Comm, s *schedule.Schedule, counter *commtest.Counter) (err error) {
		fields, sends := []schedule.AnyField{zeros[int8](s), zeros[point](s), new(zeros[complex128](s))}, counter.Sends.Load()
		step := func() { err = cmp.Or(err, s.BeginGather(fields...).End(), s.BeginScatter(comm.Sum, fields...).End()) }
		if c.Rank() == 1 {
			for range runs + 1 {
				step()
			}
		} else if allocs := testing.AllocsPerRun(runs, step); allocs > 0 {
			return fmt.Errorf("a step allocates %v times", allocs)
		}
		if sends = counter.Sends.Load() - sends; sends != 2*(runs+1) {
			return fmt.Errorf("%d steps sent %d messages", 2*(runs+1), sends)
		}
		return err
	})
}

func TestNilPointerToAField(t *testing.T) {
	run(t, ring(2, 1), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
		var field *schedule.Field[int32]
		want := "field 0 is nil"
		if c.Rank() == 0 {
			field, want = new(zeros[int32](s)), "rank 1 had wrong arguments"
		}
		for _, err := range []error{s.BeginGather(field).End(), s.BeginScatter(comm.Sum, field).End()} {
			if !strings.Contains(fmt.Sprint(err), want) {
				return fmt.Errorf("got %w, want %q", err, want)
			}
		}
		return s.BeginGather(zeros[int32](s)).End()
	})
}

func TestWrongMixedStepWritesNothing(t *testing.T) {
	type unlike struct {
		A int32
		B float32
	}
	run(t, ring(2, 1), func(c *comm.Comm, s *schedule.Schedule, _ *commtest.Counter) error {
		right := schedule.Field[int32]{Owned: make([]int32, 4), Wanted: []int32{5}}
		for _, test := range []struct {
			wrong schedule.AnyField
			want  string
		}{
			{nil, "field 1 is nil"},
			{zeros[bool](s), "a bool is not a number"},
			{zeros[unlike](s), "unlike is not a number"},
			{zeros[[2]complex64](s), "no minimum or maximum"},
			{schedule.Field[int8]{}, "owned has 0 elements in field 1"},
			{schedule.Field[int32]{Owned: make([]int32, 4), Wanted: right.Owned[:1]}, "overlap, in fields 0 and 1"},
		} {
			if c.Rank() == 0 {
				test.wrong, test.want = zeros[int8](s), "rank 1 had wrong arguments"
			}
			err := s.BeginScatter(comm.Max, right, test.wrong).End()
			if !strings.Contains(fmt.Sprint(err), test.want) || slices.Max(right.Owned) != 0 {
				return fmt.Errorf("got %v and %w, want %q", right.Owned, err, test.want)
			}
		}
		return cmp.Or(s.BeginScatter(comm.Max, right).End(), same(right.Owned, []int32{0, 5, 0, 0}))
	})
}
