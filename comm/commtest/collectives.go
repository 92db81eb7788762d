package commtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
)

var collectiveChecks = []check{
	{"Bcast", checkBcast},
	{"Gather and Scatter", checkRooted},
	{"Allgather", checkAllgather},
	{"Alltoall", checkAllToAll},
	{"reductions", checkReductions},
	{"bad input", checkBadInput},
}

// blockLengths are the lengths that the collectives are tried with.
var blockLengths = []int{0, 3, 3000}

func checkBcast(c *comm.Comm) error {
	for i, n := range blockLengths {
		root := (i + c.Size()/2) % c.Size()
		buf := pattern(c.Rank(), 0, n)
		if err := cmp.Or(comm.Bcast(c, root, buf), expect("buf", buf, pattern(root, 0, n)...)); err != nil {
			return err
		}
	}
	return nil
}

func checkRooted(c *comm.Comm) error {
	for i, n := range blockLengths {
		root, me := i%c.Size(), c.Rank()
		even := func(rank int) []int32 { return pattern(rank, 0, n) }
		uneven := func(rank int) []int32 { return pattern(rank, 0, rank%3*n) }
		var allEven, allUneven []int32
		var counts []int
		if me == root {
			allEven, _ = perRank(c, even)
			allUneven, counts = perRank(c, uneven)
		}

		all := make([]int32, len(allEven))
		if err := cmp.Or(comm.Gather(c, root, even(me), all), expect("Gather", all, allEven...)); err != nil {
			return err
		}
		part := make([]int32, n)
		if err := cmp.Or(comm.Scatter(c, root, allEven, part), expect("Scatter", part, even(me)...)); err != nil {
			return err
		}
		all, gotCounts, err := comm.Gatherv(c, root, uneven(me), all)
		if err := cmp.Or(err, expect("Gatherv", all, allUneven...), expect("counts", gotCounts, counts...)); err != nil {
			return err
		}
		part, err = comm.Scatterv(c, root, allUneven, counts, part)
		if err := cmp.Or(err, expect("Scatterv", part, uneven(me)...)); err != nil {
			return err
		}
	}
	return nil
}

func checkAllgather(c *comm.Comm) error {
	for _, n := range blockLengths {
		even := func(rank int) []int32 { return pattern(rank, 0, n) }
		want, _ := perRank(c, even)
		got := make([]int32, len(want))
		if err := cmp.Or(comm.Allgather(c, even(c.Rank()), got), expect("Allgather", got, want...)); err != nil {
			return err
		}
		uneven := func(rank int) []int32 { return pattern(rank, 0, rank%3*n) }
		want, wantCounts := perRank(c, uneven)
		got, counts, err := comm.Allgatherv(c, uneven(c.Rank()), got)
		if err := cmp.Or(err, expect("Allgatherv", got, want...), expect("counts", counts, wantCounts...)); err != nil {
			return err
		}
	}
	return nil
}

func checkAllToAll(c *comm.Comm) error {
	me := c.Rank()
	for _, n := range blockLengths {
		send, _ := perRank(c, func(to int) []int32 { return pattern(me, to, n) })
		want, _ := perRank(c, func(from int) []int32 { return pattern(from, me, n) })
		got := make([]int32, len(want))
		if err := cmp.Or(comm.Alltoall(c, send, got), expect("Alltoall", got, want...)); err != nil {
			return err
		}
		uneven := func(from, to int) []int32 { return pattern(from, to, (2*from+to)%3*n) }
		send, counts := perRank(c, func(to int) []int32 { return uneven(me, to) })
		want, wantCounts := perRank(c, func(from int) []int32 { return uneven(from, me) })
		got, counts, err := comm.Alltoallv(c, send, counts, got)
		if err := cmp.Or(err, expect("Alltoallv", got, want...), expect("counts", counts, wantCounts...)); err != nil {
			return err
		}
	}
	return nil
}

func checkReductions(c *comm.Comm) error {
	for _, r := range []reduction{
		{comm.Sum, 0, func(a, b uint64) uint64 { return a + b }},
		{comm.Prod, 1, func(a, b uint64) uint64 { return a * b }},
		{comm.Min, 1<<64 - 1, func(a, b uint64) uint64 { return min(a, b) }},
		{comm.Max, 0, func(a, b uint64) uint64 { return max(a, b) }},
	} {
		if err := r.check(c); err != nil {
			return fmt.Errorf("%v: %w", r.op, err)
		}
	}
	return nil
}

type reduction struct {
	op       comm.Op
	identity uint64
	combine  func(a, b uint64) uint64
}

func (r reduction) check(c *comm.Comm) error {
	me, size := c.Rank(), c.Size()
	// Odd, so that products do not vanish, and often above 1<<63, which some
	// MPIs compare as negative.
	input := func(rank int) []uint64 {
		data := make([]uint64, 2*size)
		for i := range data {
			data[i] = uint64(rank*len(data)+i)*0x9e3779b97f4a7c15 | 1
		}
		return data
	}
	ofFirst := func(ranks int) []uint64 {
		result := slices.Repeat([]uint64{r.identity}, 2*size)
		for rank := range ranks {
			for i, v := range input(rank) {
				result[i] = r.combine(result[i], v)
			}
		}
		return result
	}
	reduced := input(me)
	if me == size/2 {
		reduced = ofFirst(size)
	}
	for _, step := range []struct {
		name string
		run  func(*comm.Comm, []uint64, comm.Op) error
		want []uint64
	}{
		{"Reduce", func(c *comm.Comm, buf []uint64, op comm.Op) error { return comm.Reduce(c, size/2, buf, op) }, reduced},
		{"Allreduce", comm.Allreduce[uint64], ofFirst(size)},
		{"Scan", comm.Scan[uint64], ofFirst(me + 1)},
		{"Exscan", comm.Exscan[uint64], ofFirst(me)},
	} {
		buf := input(me)
		if err := cmp.Or(step.run(c, buf, r.op), expect(step.name, buf, step.want...)); err != nil {
			return err
		}
	}
	block := make([]uint64, 2)
	return cmp.Or(comm.ReduceScatter(c, input(me), block, r.op), expect("ReduceScatter", block, ofFirst(size)[2*me:][:2]...))
}

func checkBadInput(c *comm.Comm) error {
	culprit, root := c.Size()-1, 0
	if c.Rank() == culprit {
		root = -1
	}
	buf := []int{c.Rank()}
	err := comm.Bcast(c, root, buf)
	if named, ok := errors.AsType[*comm.RankError](err); !ok || named.Rank != culprit {
		return errors.Join(fmt.Errorf("no error that names rank %d", culprit), err)
	}
	return expect("buf", buf, c.Rank())
}
