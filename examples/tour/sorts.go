package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/sortkernels"
)

const ranks = 4

func numbers[K sortkernels.Key](w io.Writer, keys []K) error {
	return compare(w, keys, slices.Sort[[]K],
		inPlace(fmt.Sprintf("%T", K(0)), sortkernels.GetSortFunction[K]()),
		way[K]{fmt.Sprintf("%T on %d ranks", K(0), ranks), onRanks[K]})
}

// onRanks gives each rank a share of keys, and returns what each holds
// afterwards. With mpi.Run in place of local.Run the ranks would be processes.
func onRanks[K sortkernels.Key](keys []K) ([][]K, error) {
	parts := make([][]K, ranks)
	err := local.Run(ranks, func(c *comm.Comm) (err error) {
		from, to := len(keys)*c.Rank()/ranks, len(keys)*(c.Rank()+1)/ranks
		parts[c.Rank()], err = hypercube.Sort(c, keys[from:to:to])
		return err
	})
	return parts, err
}

func urls(w io.Writer, n int, random *rand.Rand) error {
	keys := generate(n, func() string {
		return fmt.Sprintf("https://shop%d.example/item/%x", random.IntN(100), random.Uint32())
	})
	return compare(w, keys, slices.Sort[[]string], inPlace("URLs", func(keys []string) { sortkernels.SortStrings(keys) }))
}

type sale struct {
	city   string
	amount float64
	id     int64
}

// table sorts as ORDER BY city, amount DESC, id.
func table(w io.Writer, n int, random *rand.Rand) error {
	cities := []string{"Accra", "Buenos Aires", "Hanoi", "Lima", "Oslo", "San Antonio", "San Diego"}
	sales := generate(n, func() sale {
		return sale{cities[random.IntN(len(cities))], float64(random.IntN(100_000)) / 100, random.Int64()}
	})
	standard := func(sales []sale) {
		slices.SortFunc(sales, func(a, b sale) int {
			if a.city != b.city {
				return cmp.Compare(a.city, b.city)
			}
			return cmp.Or(cmp.Compare(b.amount, a.amount), cmp.Compare(a.id, b.id))
		})
	}
	return compare(w, sales, standard, inPlace("structs by three columns", func(sales []sale) {
		orderby.Sort(sales, []orderby.Column{
			orderby.StringsOf(sales, func(s sale) string { return s.city }),
			orderby.NumbersOf(sales, func(s sale) float64 { return s.amount }).Descending(),
			orderby.NumbersOf(sales, func(s sale) int64 { return s.id }),
		})
	}))
}
