package datamap_test

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/schedule"
)

func ExampleMap_Localize() {
	err := local.Run(2, func(c *comm.Comm) error {
		m, err := datamap.Block(c, 6) // rank 0 owns 0, 1 and 2
		if err != nil {
			return err
		}
		locals, s, err := m.Localize([]int64{5, 1, 3, 5})
		if err != nil {
			return err
		}
		x := make([]int64, m.Len()+s.Wanted())
		owned, ghosts := x[:m.Len()], x[m.Len():]
		for i := range owned {
			owned[i] = 10 * m.Global(i)
		}
		if err := schedule.Gather(s, owned, ghosts); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println("owned:", owned, "ghosts:", ghosts)
			for _, j := range locals {
				fmt.Printf("x[%d] = %d\n", j, x[j])
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// owned: [0 10 20] ghosts: [30 50]
	// x[4] = 50
	// x[1] = 10
	// x[3] = 30
	// x[4] = 50
}

func ExampleMap_AllowMissing() {
	neighbours := [][]int64{{-1, 1, 0, 2}, {1, 3, 2, -1}} // to the left and right of four cells in a row
	locals, ghosts := make([][]int, 2), make([][]int64, 2)

	err := local.Run(2, func(c *comm.Comm) error {
		cells, err := datamap.Block(c, 4)
		if err != nil {
			return err
		}
		cells = cells.AllowMissing()
		ghosts[c.Rank()] = cells.Ghosts(neighbours[c.Rank()])
		locals[c.Rank()], _, err = cells.Localize(neighbours[c.Rank()])
		return err
	})
	fmt.Println(locals, ghosts, err)
	// Output: [[-1 1 0 2] [2 1 0 -1]] [[2] [1]] <nil>
}

func ExampleMap_LocalizeAll() {
	// Each rank has some edges of a graph. This counts the edges at each node.
	froms, tos := [][]int64{{0, 0}, {0, 2}}, [][]int64{{1, 3}, {2, 3}}
	degrees := make([][]int, 2)

	err := local.Run(2, func(c *comm.Comm) error {
		nodes, err := datamap.Block(c, 4)
		if err != nil {
			return err
		}
		ends, s, err := nodes.LocalizeAll(froms[c.Rank()], tos[c.Rank()])
		if err != nil {
			return err
		}
		degree := make([]int, nodes.Len()+s.Wanted())
		for edge := range ends[0] {
			degree[ends[0][edge]]++
			degree[ends[1][edge]]++
		}
		owned, ghosts := degree[:nodes.Len()], degree[nodes.Len():]
		degrees[c.Rank()] = owned
		return schedule.Scatter(s, ghosts, owned, comm.Sum)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(degrees)
	// Output: [[3 1] [2 2]]
}

func ExampleRemap() {
	before, after := [][]byte{[]byte("abc"), []byte("de")}, make([][]byte, 2)
	partition := [][]int64{{4, 0}, {1, 3, 2}}

	err := local.Run(2, func(c *comm.Comm) error {
		from, err := datamap.Block(c, 5)
		if err != nil {
			return err
		}
		to, err := datamap.Irregular(c, 5, partition[c.Rank()])
		if err != nil {
			return err
		}
		s, err := datamap.Remap(from, to)
		if err != nil {
			return err
		}
		after[c.Rank()] = make([]byte, to.Len())
		return schedule.Gather(s, before[c.Rank()], after[c.Rank()])
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", after)
	// Output: [ea bdc]
}

func ExampleBlock() {
	owned := make([][]int64, 3)
	err := local.Run(len(owned), func(c *comm.Comm) error {
		m, err := datamap.Block(c, 7)
		if err != nil {
			return err
		}
		for i := range m.Len() {
			owned[c.Rank()] = append(owned[c.Rank()], m.Global(i))
		}
		return nil
	})
	fmt.Println(owned, err)
	// Output: [[0 1 2] [3 4 5] [6]] <nil>
}

func ExampleBlockCyclic() {
	owned := make([][]int64, 3)
	err := local.Run(len(owned), func(c *comm.Comm) error {
		m, err := datamap.BlockCyclic(c, 7, 2)
		if err != nil {
			return err
		}
		for i := range m.Len() {
			owned[c.Rank()] = append(owned[c.Rank()], m.Global(i))
		}
		return nil
	})
	fmt.Println(owned, err)
	// Output: [[0 1 6] [2 3] [4 5]] <nil>
}

func ExampleIrregular() {
	partition := [][]int64{{4, 0}, {1, 3, 2}}
	err := local.Run(len(partition), func(c *comm.Comm) error {
		m, err := datamap.Irregular(c, 5, partition[c.Rank()])
		if err != nil {
			return err
		}
		sources, err := m.Locate([]int64{0, 2})
		if c.Rank() == 0 {
			fmt.Printf("%+v\n", sources)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [{Rank:0 Position:1} {Rank:1 Position:2}]
}
