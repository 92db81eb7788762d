package sortkernels_test

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/lanesort/lanesort/sortkernels"
)

func ExampleSort() {
	keys := []float64{2.5, math.Inf(-1), 0, math.NaN(), math.Copysign(0, -1)}
	sortkernels.Sort(keys)
	fmt.Println(keys)
	// Output: [NaN -Inf -0 0 2.5]
}

func ExampleSortWithIdx() {
	ages, names := []int{31, 27, 31, 19}, []string{"a", "b", "c", "d"}
	sortkernels.SortWithIdx(ages, names)
	fmt.Println(ages, names)
	// Output: [19 27 31 31] [d b a c]
}

func ExampleArgsort() {
	fmt.Println(sortkernels.Argsort([]int{30, 10, 20, 10}))
	// Output: [1 3 2 0]
}

func ExampleSortBy() {
	words := []string{"radix", "pdq", "quick", "merge", "heap"}
	sortkernels.SortBy(words, func(word string) int { return len(word) })
	fmt.Println(words)
	// Output: [pdq heap radix quick merge]
}

func ExampleSortBy_strings() {
	paths := []string{"b/two.go", "a/one.txt", "c/three.go"}
	sortkernels.SortBy(paths, path.Ext, sortkernels.Descending())
	fmt.Println(paths)
	// Output: [a/one.txt b/two.go c/three.go]
}

func ExampleSelect() {
	keys := []int{9, 4, 7, 1, 5}
	sortkernels.Select(keys, len(keys)/2)
	fmt.Println("median:", keys[len(keys)/2])
	// Output: median: 5
}

func ExampleGetSortFunction() {
	sort := sortkernels.GetSortFunction[int32](sortkernels.Descending(), sortkernels.Threads(4))
	keys := []int32{3, -8, 21, 0}
	sort(keys)
	fmt.Println(keys)
	// Output: [21 3 0 -8]
}

func ExampleSortStrings() {
	words := []string{"pear", "Fig", "apple", "fig"}

	sortkernels.SortStrings(words)
	fmt.Println(words)
	sortkernels.SortStrings(words, sortkernels.Descending())
	fmt.Println(words)
	// Output:
	// [Fig apple fig pear]
	// [pear fig apple Fig]
}

func Example() {
	prices, words, scores := []float64{9.5, 1, 4}, []string{"fig", "pear"}, []int{30, 10, 20}
	ids, records := []uint32{7, 3}, []string{"seven", "three"}

	sortkernels.Sort(prices)                          // any number or string type
	sortkernels.Sort(words, sortkernels.Descending()) // options come last
	order := sortkernels.Argsort(scores)              // stable; leaves scores alone
	sortkernels.SortWithIdx(ids, records)             // stable; records may be of any type

	fmt.Println(prices, words, order, records)
	// Output: [1 4 9.5] [pear fig] [1 2 0] [three seven]
}

func ExamplePartialSort() {
	keys := []int{9, 4, 7, 1, 8}
	sortkernels.PartialSort(keys, 2)
	fmt.Println(keys[:2])
	// Output: [1 4]
}

func ExampleMerge() {
	merged := make([]int, 5)
	sortkernels.Merge(merged, []int{1, 4, 9}, []int{2, 5})
	fmt.Println(merged)
	// Output: [1 2 4 5 9]
}

func ExamplePartition() {
	keys := []int{9, 4, 7, 1, 5}
	n := sortkernels.Partition(keys, 5)
	fmt.Println(n, slices.Max(keys[:n]), slices.Min(keys[n:]))
	// Output: 2 4 5
}

func ExampleSortWithIdx2() {
	ages, names, heights := []int{31, 27, 19}, []string{"a", "b", "c"}, []float64{1.8, 1.6, 1.7}
	sortkernels.SortWithIdx2(ages, names, heights)
	fmt.Println(ages, names, heights)
	// Output: [19 27 31] [c b a] [1.7 1.6 1.8]
}

// One slice of positions serves many calls.
func ExampleArgsortInto() {
	positions := make([]int, 3)
	for _, row := range [][]float32{{0.3, 0.1, 0.2}, {5, 6, 4}} {
		sortkernels.ArgsortInto(positions, row)
		fmt.Println(positions)
	}
	// Output:
	// [1 2 0]
	// [2 0 1]
}

func ExampleExplain() {
	choice := sortkernels.Explain[float64](1_000_000, false, sortkernels.WithKernel("radix"))
	fmt.Println(choice.Kernel) // without the option, it depends on the CPU
	// Output: radix
}

// A key takes the place of a comparison function.
func Example_fromSlices() {
	type person struct {
		name string
		age  int
	}
	before := []person{{"Ana", 31}, {"Bo", 27}, {"Cy", 31}, {"Di", 19}}
	after := slices.Clone(before)

	slices.SortStableFunc(before, func(a, b person) int { return cmp.Compare(a.age, b.age) })
	sortkernels.SortBy(after, func(p person) int { return p.age })
	fmt.Println(after, slices.Equal(before, after))
	// Output: [{Di 19} {Bo 27} {Ana 31} {Cy 31}] true
}
