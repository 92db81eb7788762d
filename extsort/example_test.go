package extsort_test

import (
	"encoding/json"
	"fmt"
	"iter"
	"log"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/extsort"
)

type Sale struct {
	City   string
	Amount float64
}

// printSorted prints sales by city, and the largest first.
func printSorted(sales iter.Seq[Sale]) error {
	sorter := extsort.New(extsort.Memory(512 << 20))
	defer sorter.Close()

	var key []byte
	for sale := range sales {
		key = extsort.AppendString(key[:0], sale.City, extsort.Ascending)
		key = extsort.AppendNumber(key, sale.Amount, extsort.Descending)
		value, err := json.Marshal(sale)
		if err != nil {
			return err
		}
		if err := sorter.Add(key, value); err != nil {
			return err
		}
	}

	for _, value := range sorter.All() {
		var sale Sale
		if err := json.Unmarshal(value, &sale); err != nil {
			return err
		}
		fmt.Println(sale.City, sale.Amount)
	}
	return sorter.Err()
}

func Example() {
	if err := printSorted(slices.Values([]Sale{{"Oslo", 9.5}, {"Lyon", 120}, {"Oslo", 11}})); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Lyon 120
	// Oslo 11
	// Oslo 9.5
}

func ExampleSorter_Distribute() {
	words := [][]string{{"pear", "fig", "apple"}, {"kiwi"}}
	shares := make([][]string, len(words))
	err := local.Run(len(words), func(c *comm.Comm) error {
		sorter := extsort.New()
		defer sorter.Close()
		for _, word := range words[c.Rank()] {
			if sorter.Add([]byte(word), nil) != nil {
				break // Distribute gives that error to every rank
			}
		}
		if err := sorter.Distribute(c); err != nil {
			return err
		}
		for key := range sorter.All() {
			shares[c.Rank()] = append(shares[c.Rank()], string(key))
		}
		return sorter.Err()
	})
	fmt.Println(shares, err)
	// Output: [[apple fig] [kiwi pear]] <nil>
}
