package workload

import (
	"math/rand/v2"
	"strings"
)

// The first columns have few values, so that every column decides some rows' order.
const (
	cityCount    = 300
	shopCount    = 50
	productCount = 10_000

	nullEvery = 10 // common enough to cost something, and still the exception
)

// Sales is a table, by columns.
type Sales struct {
	City      []string // laid out by [Pack]
	Shop      []int32
	Product   []int64
	Amount    []float64
	HasAmount []bool // false for a null, for those who want nulls
}

// MakeSales returns a table of n rows in random order.
func MakeSales(n int, r *rand.Rand) Sales {
	cities := generate(cityCount, func() string { return cityName(r) })
	s := Sales{make([]string, n), make([]int32, n), make([]int64, n), make([]float64, n), make([]bool, n)}
	for i := range n {
		s.City[i] = cities[r.IntN(cityCount)]
		s.Shop[i] = r.Int32N(shopCount)
		s.Product[i] = r.Int64N(productCount)
		s.Amount[i] = 1000 * r.Float64()
		s.HasAmount[i] = r.IntN(nullEvery) > 0
	}
	Pack(s.City)
	return s
}

// cityName gives some names a common start, as real ones have.
func cityName(r *rand.Rand) string {
	starts := []string{"", "", "", "", "San ", "New ", "Port ", "Saint-"}
	return starts[r.IntN(len(starts))] + strings.ToUpper(letters(1, 1, r)) + letters(3, 10, r)
}
