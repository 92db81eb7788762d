package schedule_test

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/schedule"
)

func Example() {
	err := local.Run(3, func(c *comm.Comm) error {
		// Each rank owns two values, and wants the last of each neighbour.
		me := c.Rank()
		s, err := schedule.New(c, 2, []schedule.Source{
			{Rank: (me + 2) % 3, Position: 1},
			{Rank: (me + 1) % 3, Position: 1},
		})
		if err != nil {
			return err
		}
		owned, wanted := []int{10 * me, 10*me + 1}, make([]int, s.Wanted())
		if err := schedule.Gather(s, owned, wanted); err != nil {
			return err
		}
		if me == 0 {
			fmt.Println(wanted)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [21 11]
}

func ExampleScatter() {
	err := local.Run(4, func(c *comm.Comm) error {
		// Even ranks add to the first of rank 0's totals, and odd ranks to the second.
		var totals []int
		if c.Rank() == 0 {
			totals = []int{100, 200}
		}
		s, err := schedule.New(c, len(totals), []schedule.Source{{Rank: 0, Position: c.Rank() % 2}})
		if err != nil {
			return err
		}
		if err := schedule.Scatter(s, []int{c.Rank()}, totals, comm.Sum); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(totals)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [102 204]
}

func ExampleBeginGather() {
	err := local.Run(2, func(c *comm.Comm) error {
		other := 1 - c.Rank()
		s, err := schedule.New(c, 2, []schedule.Source{{Rank: other, Position: 0}, {Rank: other, Position: 1}})
		if err != nil {
			return err
		}
		pressure := schedule.Field[float32]{Owned: []float32{990, 1010}, Wanted: make([]float32, 2)}
		wind := schedule.Field[float32]{
			Levels: 3,
			Owned:  []float32{1, 2, 3, 10, 20, 30}, OwnedOrder: schedule.ByID,
			Wanted: make([]float32, 6), WantedOrder: schedule.ByLevel,
		}

		step := schedule.BeginGather(s, pressure, wind)     // one message carries both
		mean := (pressure.Owned[0] + pressure.Owned[1]) / 2 // owned values may be read meanwhile
		if err := step.End(); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(mean, pressure.Wanted, wind.Wanted)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 1000 [990 1010] [1 10 2 20 3 30]
}

func ExampleSchedule_Rearranged() {
	err := local.Run(2, func(c *comm.Comm) error {
		other := 1 - c.Rank()
		s, err := schedule.New(c, 2, []schedule.Source{{Rank: other, Position: 0}, {Rank: other, Position: 1}})
		if err != nil {
			return err
		}
		// The two wanted values belong in the middle column of a 2 by 3 matrix.
		if s, err = s.Rearranged(schedule.Layout{}, schedule.Layout{Len: 6, At: []int{1, 4}}); err != nil {
			return err
		}
		matrix := make([]int, 6)
		if err := schedule.Gather(s, []int{7, 8}, matrix); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(matrix[:3], matrix[3:])
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [0 7 0] [0 8 0]
}
