package dirdir_test

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

func ExampleNewMap() {
	// Ranks 0 and 1 each hold a column of a 2 by 2 field; ranks 2 and 3 each want a row.
	src := [][]int64{{0, 2}, {1, 3}, nil, nil}
	dst := [][]int64{nil, nil, {0, 1}, {2, 3}}
	values := [][]float64{{0.5, 2.5}, {1.5, 3.5}, nil, nil}
	rows := make([][]float64, 4)

	err := local.Run(4, func(c *comm.Comm) error {
		me := c.Rank()
		s, err := dirdir.NewMap(c, src[me], dst[me])
		if err != nil {
			return err
		}
		rows[me] = make([]float64, s.Wanted())
		return schedule.Gather(s, values[me], rows[me]) // at every time step
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows)
	// Output: [[] [] [0.5 1.5] [2.5 3.5]]
}

func ExampleAllowMissing() {
	err := local.Run(3, func(c *comm.Comm) error {
		// Each rank holds one cell of a line, and wants those on either side.
		cell := int64(c.Rank())
		var missing []int64
		s, err := dirdir.NewMap(c, []int64{cell}, []int64{cell - 1, cell + 1}, dirdir.AllowMissing(&missing))
		if err != nil {
			return err
		}
		sides := []int64{99, 99} // the boundary value stays where there is no cell
		if err := schedule.Gather(s, []int64{10 * cell}, sides); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(sides, "missing:", missing)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [99 10] missing: [-1]
}

func ExampleDirectory() {
	held := [][]int64{{700, -5}, {42}}
	adopted := [][]int64{nil, {-5}}

	err := local.Run(2, func(c *comm.Comm) error {
		d := dirdir.NewDirectory(c)
		if err := d.Register(held[c.Rank()], nil); err != nil {
			return err
		}
		// Id -5 moves to rank 1, which stores it after 42.
		positions := [][]int{nil, {1}}
		if err := d.Update(adopted[c.Rank()], positions[c.Rank()]); err != nil {
			return err
		}
		sources, err := d.Lookup([]int64{700, -5, 8})
		if err == nil && c.Rank() == 0 {
			fmt.Printf("%+v %+v %v\n", sources[0], sources[1], sources[2].Rank == schedule.Nobody)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: {Rank:0 Position:0} {Rank:1 Position:1} true
}

// The building blocks bring each id to the rank that keeps its bucket.
func ExampleBucketIDs() {
	ids := [][]int64{{1, 6, 7}, {0, 2}} // from 0 to 7, and grouped by bucket
	arrived, owners := make([][]int64, 2), make([][]int, 2)

	err := local.Run(2, func(c *comm.Comm) error {
		me := c.Rank()
		counts := dirdir.CountPerBucket(dirdir.AssignBuckets(ids[me], 4, c.Size()), c.Size())
		senders, err := dirdir.FindSenders(c, counts, sortkernels.GetSortFunction[int]())
		if err != nil {
			return err
		}
		received, err := dirdir.CountFromSenders(c, counts, senders)
		if err != nil {
			return err
		}
		owners[me] = dirdir.BucketOwners(senders, received)
		arrived[me], err = dirdir.BucketIDs(c, ids[me], counts, senders, received)
		return err
	})
	fmt.Println(arrived, owners, err)
	// Output: [[1 0 2] [6 7]] [[0 1 1] [0 0]] <nil>
}
