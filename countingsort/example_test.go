package countingsort_test

import (
	"fmt"

	"github.com/lanesort/lanesort/countingsort"
)

func ExampleSortLocal() {
	ages := []int{30, 7, 30, 2}
	err := countingsort.SortLocal(ages)
	fmt.Println(ages, err)
	// Output: [2 7 30 30] <nil>
}

func ExampleSortLocalWithIdx() {
	cells, names := []int{2, 0, 2, 1}, []string{"a", "b", "c", "d"}
	err := countingsort.SortLocalWithIdx(cells, names)
	fmt.Println(cells, names, err)
	// Output: [0 1 2 2] [b d a c] <nil>
}

func ExampleRange() {
	months := []int{12, 1, 13}
	err := countingsort.SortLocal(months, countingsort.Range(1, 12))
	fmt.Println(months, err)
	// Output: [12 1 13] countingsort: key 13 is outside the range 1 to 12
}
