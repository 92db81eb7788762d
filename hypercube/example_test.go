package hypercube_test

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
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
