// Package misuse holds the mistakes that a program can make across ranks, each as
// a rank's body that checks the outcome. They run in process and under each MPI.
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
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
)

// A collective is a call that succeeds, any number of times, if all ranks make it.
type collective struct {
	name string
	call func() error
}

// DifferentCollectives has the last rank make each collective call while the
// others make each other one. It needs two ranks or more.
func DifferentCollectives(c *comm.Comm) error {
	all, err := collectives(c)
	if err != nil {
		return err
	}
	for _, usual := range all {
		for _, odd := range all {
			if odd.name == usual.name {
				continue
			}
			if err := failsWith(onLastRank(c, odd, usual).call(), "called while rank 0 calls"); err != nil {
				return fmt.Errorf("%s against %s: %w", odd.name, usual.name, err)
			}
		}
		if err := usual.call(); err != nil {
			return fmt.Errorf("%s on all ranks, after the mismatches: %w", usual.name, err)
		}
	}
	return nil
}

func onLastRank[T any](c *comm.Comm, last, others T) T {
	if c.Rank() == c.Size()-1 {
		return last
	}
	return others
}

// failsWith returns nil if err is a RankError that has the given text.
func failsWith(err error, text string) error {
	if _, ok := errors.AsType[*comm.RankError](err); !ok || !strings.Contains(err.Error(), text) {
		return fmt.Errorf("got %q, want a RankError with %q", fmt.Sprint(err), text)
	}
	return nil
}

func errOf[T any](_ T, err error) error          { return err }
func errOf2[T, U any](_ T, _ U, err error) error { return err }

func freed(c *comm.Comm, err error) error {
	c.Free()
	return err
}

// collectives returns every call that starts with a round of agreement.
func collectives(c *comm.Comm) ([]collective, error) {
	built, err := onBuiltObjects(c)
	return slices.Concat(ofComm(c), onElements[int](c), ofPackages(c), built), err
}

func ofComm(c *comm.Comm) []collective {
	return []collective{
		{"Barrier", c.Barrier},
		{"Agree", func() error { return c.Agree(nil) }},
		{"Dup", func() error { return freed(c.Dup()) }},
		{"Split", func() error { return freed(c.Split(0, 0)) }},
	}
}

func onElements[T comm.Number](c *comm.Comm) []collective {
	one, each, ones := make([]T, 1), make([]T, c.Size()), slices.Repeat([]int{1}, c.Size())
	return []collective{
		{"Bcast", func() error { return comm.Bcast(c, 0, one) }},
		{"Gather", func() error { return comm.Gather(c, 0, one, each) }},
		{"Gatherv", func() error { return errOf2(comm.Gatherv(c, 0, one, nil)) }},
		{"Scatter", func() error { return comm.Scatter(c, 0, each, one) }},
		{"Scatterv", func() error { return errOf(comm.Scatterv(c, 0, each, ones, nil)) }},
		{"Allgather", func() error { return comm.Allgather(c, one, each) }},
		{"Allgatherv", func() error { return errOf2(comm.Allgatherv(c, one, nil)) }},
		{"Alltoall", func() error { return comm.Alltoall(c, slices.Clone(each), each) }},
		{"Alltoallv", func() error { return errOf2(comm.Alltoallv(c, each, ones, nil)) }},
		{"Reduce", func() error { return comm.Reduce(c, 0, one, comm.Max) }},
		{"Allreduce", func() error { return comm.Allreduce(c, one, comm.Max) }},
		{"Scan", func() error { return comm.Scan(c, one, comm.Max) }},
		{"Exscan", func() error { return comm.Exscan(c, one, comm.Max) }},
		{"ReduceScatter", func() error { return comm.ReduceScatter(c, each, one, comm.Max) }},
	}
}

func ofPackages(c *comm.Comm) []collective {
	mine, none, n := []int64{int64(c.Rank())}, make([]int, c.Size()), int64(c.Size())
	by := []orderby.Column{orderby.Numbers(mine)}
	return []collective{
		{"hypercube.Sort", func() error { return errOf(hypercube.Sort(c, []int{2, 1})) }},
		{"hypercube.SortWithIdx", func() error { return errOf2(hypercube.SortWithIdx(c, []int{2, 1}, []int{0, 1})) }},
		{"hypercube.Order", func() error { return errOf(hypercube.Order(c, by)) }},
		{"hypercube.Top", func() error { return errOf(hypercube.Top(c, 1, by)) }},
		{"hypercube.Select", func() error { return errOf(hypercube.Select(c, mine, []int64{0})) }},
		{"hypercube.Quantiles", func() error { return errOf(hypercube.Quantiles(c, mine, []float64{1})) }},
		{"hypercube.SplittersOf", func() error { return errOf(hypercube.SplittersOf(c, mine)) }},
		{"countingsort.Sort", func() error { return countingsort.Sort(c, []int{2, 1}) }},
		{"countingsort.SortWithIdx", func() error { return countingsort.SortWithIdx(c, []int{2, 1}, []int{0, 1}) }},
		{"extsort.Distribute", func() error { return distributeRecord(c) }},
		{"schedule.New", func() error { return errOf(schedule.New(c, 0, nil)) }},
		{"Push", func() error { return errOf(schedule.Push(c, []int{0})) }},
		{"NewMap", func() error { return errOf(dirdir.NewMap(c, mine, mine)) }},
		{"CountSenders", func() error { return errOf(dirdir.CountSenders(c, none)) }},
		{"FindSenders", func() error { return errOf(dirdir.FindSenders(c, none, slices.Sort)) }},
		{"CountFromSenders", func() error { return errOf(dirdir.CountFromSenders(c, none, nil)) }},
		{"BucketIDs", func() error { return errOf(dirdir.BucketIDs(c, nil, none, nil, nil)) }},
		{"Block", func() error { return errOf(datamap.Block(c, n)) }},
		{"Blocks", func() error { return errOf(datamap.Blocks(c, 1)) }},
		{"Cyclic", func() error { return errOf(datamap.Cyclic(c, n)) }},
		{"Irregular", func() error { return errOf(datamap.Irregular(c, n, mine)) }},
	}
}

func distributeRecord(c *comm.Comm) error {
	s := extsort.New()
	defer s.Close()
	return cmp.Or(s.Add([]byte{byte(-c.Rank())}, nil), s.Distribute(c))
}

func onBuiltObjects(c *comm.Comm) ([]collective, error) {
	d := dirdir.NewDirectory(c)
	m, mapErr := datamap.Block(c, int64(c.Size()))
	s, scheduleErr := schedule.New(c, 0, nil)
	return []collective{
		{"Register", func() error { return d.Register(nil, nil) }},
		{"Update", func() error { return d.Update(nil, nil) }},
		{"Remove", func() error { return d.Remove(nil) }},
		{"Lookup", func() error { return errOf(d.Lookup(nil)) }},
		{"Locate", func() error { return errOf(m.Locate(nil)) }},
		{"Localize", func() error { return errOf2(m.Localize(nil)) }},
		{"Remap", func() error { return errOf(datamap.Remap(m, m)) }},
		{"GatherRagged", func() error { return errOf2(schedule.GatherRagged[byte](s, nil, nil)) }},
		{"Rearranged", func() error { return errOf(s.Rearranged(schedule.Layout{}, schedule.Layout{})) }},
	}, cmp.Or(mapErr, scheduleErr)
}
