package sortkernels_test

import (
	"fmt"

	"github.com/lanesort/lanesort/sortkernels"
)

func ExampleUnique() {
	fmt.Println(sortkernels.Unique([]int{3, 1, 3, 2, 1}))
	fmt.Println(sortkernels.Unique([]string{"fig", "pear", "fig"}, sortkernels.Descending()))
	// Output:
	// [1 2 3]
	// [pear fig]
}

func ExampleMergeAll() {
	merged := make([]int, 6)
	sortkernels.MergeAll(merged, [][]int{{1, 4, 9}, {2, 5}, {3}})
	fmt.Println(merged)
	// Output: [1 2 3 4 5 9]
}

func ExampleSortSegments() {
	// The neighbours of three vertices, end to end.
	neighbours, offsets := []int32{7, 2, 5, 9, 1, 8, 4, 6}, []int{0, 3, 5, 8}
	sortkernels.SortSegments(neighbours, offsets)
	fmt.Println(neighbours)
	// Output: [2 5 7 1 9 4 6 8]
}

func ExampleSortSegmentsWithIdx() {
	// Two rows of a sparse matrix.
	columns, values, rowStarts := []int32{4, 0, 2, 3, 1}, []float64{0.4, 0.1, 0.2, 1.3, 1.1}, []int{0, 3, 5}
	sortkernels.SortSegmentsWithIdx(columns, values, rowStarts)
	fmt.Println(columns, values)
	// Output: [0 2 4 1 3] [0.1 0.2 0.4 1.1 1.3]
}
