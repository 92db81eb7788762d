package misuse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/schedule"
)

// DifferentObjects has the last rank use another map, directory or schedule than the others.
func DifferentObjects(c *comm.Comm) error {
	n, me := int64(3*c.Size()), int64(c.Rank())
	block, blockErr := datamap.Block(c, n)
	cyclic, cyclicErr := datamap.Cyclic(c, n)
	rising, risingErr := datamap.Irregular(c, n, []int64{3 * me, 3*me + 1, 3*me + 2})
	falling, fallingErr := datamap.Irregular(c, n, []int64{3*me + 2, 3*me + 1, 3 * me})
	one, oneErr := schedule.New(c, 0, nil)
	other, otherErr := schedule.New(c, 0, nil)
	first, second := dirdir.NewDirectory(c), dirdir.NewDirectory(c)
	err := cmp.Or(blockErr, cyclicErr, risingErr, fallingErr, oneErr, otherErr,
		first.Register([]int64{me}, nil), second.Register([]int64{-me}, nil))
	if err != nil {
		return err
	}
	return cmp.Or(
		failsWith(errOf(datamap.Remap(onLastRank(c, cyclic, block), onLastRank(c, block, cyclic))), "it remaps from"),
		failsWith(errOf(datamap.Remap(block, onLastRank(c, rising, falling))), "it remaps to"),
		failsWith(errOf2(onLastRank(c, cyclic, block).Localize([]int64{0})), "it has a map of"),
		failsWith(errOf(onLastRank(c, rising, falling).Locate([]int64{0})), "it has a map of"),
		failsWith(errOf(onLastRank(c, first, second).Lookup([]int64{0})), "it uses directory"),
		failsWith(errOf(onLastRank(c, one, other).Rearranged(schedule.Layout{}, schedule.Layout{})), "it uses schedule"),
		failsWith(errOf2(schedule.GatherRagged[byte](onLastRank(c, one, other), nil, nil)), "it uses schedule"),
		errOf(datamap.Remap(block, falling)))
}

// DifferentTypes has the last rank pass float64 to each collective, and the others int64.
func DifferentTypes(c *comm.Comm) error {
	s, err := schedule.New(c, 0, nil)
	if err != nil {
		return err
	}
	for _, typed := range onLastRank(c, ofType[float64](c, s), ofType[int64](c, s)) {
		err := typed.call()
		if err := cmp.Or(failsWith(err, "float64, but"), failsWith(err, "int64")); err != nil {
			return fmt.Errorf("%s: %w", typed.name, err)
		}
	}
	// Only the numbers in a type count.
	type vector struct{ X, Y, Z float64 }
	return onLastRank(c,
		func() error { return comm.AllreduceAny(c, make([]vector, 1), comm.Sum) },
		func() error { return comm.AllreduceAny(c, make([][3]float64, 1), comm.Sum) })()
}

func ofType[T comm.Number](c *comm.Comm, s *schedule.Schedule) []collective {
	one := make([]T, 1)
	return append(onElements[T](c),
		collective{"hypercube.SortWithIdx", func() error { return errOf2(hypercube.SortWithIdx(c, []int{1}, one)) }},
		collective{"countingsort.SortWithIdx", func() error { return countingsort.SortWithIdx(c, []int{1}, one) }},
		collective{"GatherRagged", func() error { return errOf2(schedule.GatherRagged[T](s, nil, nil)) }})
}

// PendingMessages keeps messages of the program's waiting, on c and on its
// Library, while each package runs. None may be taken, and no result may change.
func PendingMessages(c *comm.Comm) error {
	const tags, decoy = 8, 999
	var sends []comm.Request
	lanes := []*comm.Comm{c, c.Library()}
	for _, lane := range lanes {
		for i := range tags * c.Size() {
			sends = append(sends, comm.Isend(lane, i/tags, i%tags, []int64{decoy}))
		}
	}
	err := shiftsAndSorts(c)
	for _, lane := range lanes {
		for i := range tags * c.Size() {
			got := make([]int64, 1)
			err = cmp.Or(err, comm.Recv(lane, i/tags, i%tags, got), equal(got, decoy))
		}
	}
	return cmp.Or(err, comm.WaitAll(sends...))
}

func shiftsAndSorts(c *comm.Comm) error {
	me, last := int64(c.Rank()), int64(c.Size()-1)
	s, err := dirdir.NewMap(c, []int64{me}, []int64{last - me})
	if err != nil {
		return err
	}
	gathered, counted, payload := make([]int64, 1), []int64{last - me}, []int64{me}
	sorted, err := hypercube.Sort(c, []int64{last - me})
	return cmp.Or(err, equal(sorted, me),
		schedule.Gather(s, []int64{42 + me}, gathered), equal(gathered, 42+last-me),
		countingsort.SortWithIdx(c, counted, payload), equal(payload, last-me))
}

func equal(got []int64, want ...int64) error {
	if !slices.Equal(got, want) {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}

// Handles is what a program may keep of a communicator.
type Handles struct {
	c        *comm.Comm
	schedule *schedule.Schedule
}

// Keep returns handles on c.
func Keep(c *comm.Comm) (Handles, error) {
	s, err := schedule.New(c, 1, []schedule.Source{{Rank: (c.Rank() + 1) % c.Size()}})
	return Handles{c, s}, err
}

// Step runs the schedule once.
func (h Handles) Step() error { return schedule.Gather(h.schedule, []int{1}, []int{0}) }

// CheckStale returns nil if every use of h fails with the given text. It needs two ranks or more.
func (h Handles) CheckStale(text string) error {
	next := (h.c.Rank() + 1) % h.c.Size()
	var wrong error
	for name, err := range map[string]error{
		"Send":    comm.Send(h.c, next, 0, []int{1}),
		"Recv":    errOf2(comm.RecvSized[int](h.c, comm.AnySource, 0, nil)),
		"Barrier": h.c.Barrier(),
		"Bcast":   comm.Bcast(h.c.Library(), 0, []int{1}),
		"Dup":     errOf(h.c.Dup()),
		"Sort":    errOf(hypercube.Sort(h.c, []int{1})),
		"a step":  h.Step(),
	} {
		if err == nil || !strings.Contains(err.Error(), text) {
			wrong = errors.Join(wrong, fmt.Errorf("%s: got %q, want %q", name, fmt.Sprint(err), text))
		}
	}
	return wrong
}

// FreedHandles uses a communicator after Free, when another has taken its place.
func FreedHandles(c *comm.Comm) error {
	old, err := c.Dup()
	if err != nil {
		return err
	}
	kept, err := Keep(old)
	if err != nil {
		return err
	}
	old.Free()
	successor, err := c.Dup()
	if err != nil {
		return err
	}
	defer successor.Free()
	return cmp.Or(kept.CheckStale("has been freed"), shiftsAndSorts(successor))
}

// All makes every mistake after which the communicator stays usable.
func All(c *comm.Comm) error {
	for _, mistake := range []func(*comm.Comm) error{DifferentCollectives, DifferentObjects, DifferentTypes, PendingMessages, FreedHandles} {
		if err := mistake(c); err != nil {
			return err
		}
	}
	return nil
}
