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

func ExamplePush() {
	err := local.Run(2, func(c *comm.Comm) error {
		masses, to := []float64{1.5, 2.5, 3.5}, []int{1, 0, 1}
		if c.Rank() == 1 {
			masses, to = []float64{4.5, 5.5}, []int{0, 1}
		}
		s, err := schedule.Push(c, to)
		if err != nil {
			return err
		}
		arrived := make([]float64, s.Wanted())
		if err := schedule.Gather(s, masses, arrived); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(arrived)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1.5 3.5 5.5]
}

func ExampleGatherRagged() {
	err := local.Run(2, func(c *comm.Comm) error {
		s, err := schedule.Push(c, []int{1, 0, 1})
		if err != nil {
			return err
		}
		text, offsets := []byte("oakwillowelm"), []int{0, 3, 9, 12} // three names
		text, offsets, err = schedule.GatherRagged(s, text, offsets)
		if c.Rank() == 1 {
			fmt.Println(string(text), offsets)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: oakelmoakelm [0 3 6 9 12]
}

func ExampleSchedule_BeginScatter() {
	err := local.Run(2, func(c *comm.Comm) error {
		// Both ranks contribute to the one atom of rank 0.
		s, err := schedule.New(c, 1, []schedule.Source{{Rank: 0, Position: 0}})
		if err != nil {
			return err
		}
		forces, ghostForces := make([][3]float64, 1), [][3]float64{{1, 0, -2}}
		contacts, ghostContacts := make([]int32, 1), []int32{3}
		fields := []schedule.AnyField{
			schedule.Field[[3]float64]{Owned: forces, Wanted: ghostForces},
			schedule.Field[int32]{Owned: contacts, Wanted: ghostContacts},
		}
		if err := s.BeginScatter(comm.Sum, fields...).End(); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println(forces, contacts)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [[2 0 -4]] [6]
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

func ExampleGather() {
	owned, wanted := [][]float64{{0.5, 1.5}, {2.5, 3.5}}, [][]float64{{0}, {0}}
	err := local.Run(2, func(c *comm.Comm) error {
		// Each rank wants the first value of the other.
		me := c.Rank()
		s, err := schedule.New(c, len(owned[me]), []schedule.Source{{Rank: 1 - me, Position: 0}})
		if err != nil {
			return err
		}
		return schedule.Gather(s, owned[me], wanted[me])
	})
	fmt.Println(wanted, err)
	// Output: [[2.5] [0.5]] <nil>
}
