package hypercube_test

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
)

func ExampleSort() {
	keys := [][]int{{2, 8, 13, 16, 6, 5, 10}, {}, {3, 4, 9}}
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		keys[c.Rank()], err = hypercube.Sort(c, keys[c.Rank()])
		return err
	})
	fmt.Println(keys, err)
	// Output: [[2 3 4 5] [6 8 9] [10 13 16]] <nil>
}

func ExampleSortWithIdx() {
	keys := [][]float64{{2.5, 1, 2.5}, {1, 2.5, 0}}
	ids := [][]byte{[]byte("abc"), []byte("def")}
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		me := c.Rank()
		keys[me], ids[me], err = hypercube.SortWithIdx(c, keys[me], ids[me])
		return err
	})
	fmt.Printf("%v %s %v\n", keys, ids, err)
	// Output: [[0 1 1] [2.5 2.5 2.5]] [fbd ace] <nil>
}

func ExampleClassicWithPivots() {
	keys := [][]int{{2, 8, 13, 16}, {6, 5, 10, 11}, {3, 4, 9, 12}, {7, 1, 14, 15}}
	stats := make([]hypercube.Stats, len(keys))
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		me := c.Rank()
		keys[me], err = hypercube.Sort(c, keys[me],
			hypercube.ClassicWithPivots([]int{3, 8, 12}), hypercube.WithStats(&stats[me]))
		return err
	})
	fmt.Println(keys, err)
	fmt.Printf("mean %v, max %v, deviation %.2f\n", stats[0].MeanLen, stats[0].MaxLen, stats[0].StdDevLen)
	// Output:
	// [[1 2 3] [4 5 6 7 8] [9 10 11 12] [13 14 15 16]] <nil>
	// mean 4, max 5, deviation 0.71
}

func ExampleWeights() {
	keys := [][]int{{4, 1, 6}, {3, 5, 2}}
	work := [][]float64{{1, 5, 1}, {1, 1, 1}}
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		me := c.Rank()
		keys[me], err = hypercube.Sort(c, keys[me], hypercube.Weights(work[me]))
		return err
	})
	fmt.Println(keys, err)
	// Output: [[1] [2 3 4 5 6]] <nil>
}

func ExampleKeepTies() {
	cells := [][]int{{7, 3, 7, 9}, {7, 1, 7, 8}}
	err := local.Run(len(cells), func(c *comm.Comm) (err error) {
		me := c.Rank()
		cells[me], err = hypercube.Sort(c, cells[me], hypercube.KeepTies())
		return err
	})
	fmt.Println(cells, err)
	// Output: [[1 3 7 7 7 7] [8 9]] <nil>
}

func ExampleOrder() {
	cities := [][]string{{"Oslo", "Lima", "Oslo"}, {"Accra", "Oslo", "Lima"}}
	amounts := [][]int{{10, 20, 30}, {40, 50, 60}}
	err := local.Run(len(cities), func(c *comm.Comm) error {
		city, amount := cities[c.Rank()], amounts[c.Rank()]
		plan, err := hypercube.Order(c, []orderby.Column{orderby.Strings(city), orderby.Numbers(amount).Descending()})
		if err != nil {
			return err
		}
		ordered := make([]int, plan.Wanted())
		err = schedule.Gather(plan, amount, ordered)
		amounts[c.Rank()] = ordered
		return err
	})
	fmt.Println(amounts, err)
	// Output: [[40 60 20] [50 30 10]] <nil>
}

func ExampleTop() {
	scores, best := [][]int{{7, 99, 3}, {50, 1}}, make([][]int, 2)
	err := local.Run(len(scores), func(c *comm.Comm) error {
		me := c.Rank()
		plan, err := hypercube.Top(c, 2, []orderby.Column{orderby.Numbers(scores[me]).Descending()})
		if err != nil {
			return err
		}
		best[me] = make([]int, plan.Wanted())
		return schedule.Gather(plan, scores[me], best[me])
	})
	fmt.Println(best, err)
	// Output: [[99 50] []] <nil>
}

func ExampleQuantiles() {
	delays := [][]float64{{9, 1, 4}, {7, 2}}
	err := local.Run(len(delays), func(c *comm.Comm) error {
		found, err := hypercube.Quantiles(c, delays[c.Rank()], []float64{0.5, 0.99})
		if c.Rank() == 0 {
			fmt.Println(found)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// [4 9]
	// <nil>
}

func ExampleSplittersOf() {
	sorted := [][]int{{1, 5}, {8, 13}}
	err := local.Run(len(sorted), func(c *comm.Comm) error {
		splitters, err := hypercube.SplittersOf(c, sorted[c.Rank()])
		if c.Rank() == 0 {
			fmt.Println(splitters.Owner(5), splitters.Owner(6))
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// 0 1
	// <nil>
}

// One program uses MPI when mpirun starts it, and goroutines otherwise.
func Example() {
	load := func(rank, size int) []int { return []int{size - rank, 10 + rank} }
	store := func(rank int, keys []int) (err error) {
		if rank == 0 {
			_, err = fmt.Println(keys)
		}
		return err
	}
	err := mpi.RunAnywhere(4, func(c *comm.Comm) error {
		keys, err := hypercube.Sort(c, load(c.Rank(), c.Size()))
		if err != nil {
			return err
		}
		return store(c.Rank(), keys)
	})
	fmt.Println(err)
	// Output:
	// [1 2]
	// <nil>
}

func ExampleSelect() {
	keys, found := [][]int{{90, 10, 40}, {70, 20}}, make([][]int, 2)
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		found[c.Rank()], err = hypercube.Select(c, keys[c.Rank()], []int64{0, 3})
		return err
	})
	fmt.Println(found, err)
	// Output: [[10 70] [10 70]] <nil>
}

// Each rank keeps its number of keys.
func ExampleCounts() {
	keys := [][]int{{5, 3, 1, 4}, {2}}
	err := local.Run(len(keys), func(c *comm.Comm) (err error) {
		me := c.Rank()
		keys[me], err = hypercube.Sort(c, keys[me], hypercube.Counts(len(keys[me])))
		return err
	})
	fmt.Println(keys, err)
	// Output: [[1 2 3 4] [5]] <nil>
}
