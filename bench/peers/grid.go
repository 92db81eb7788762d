//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// A work is what a single-core row times, and beside what.
type work string

const (
	sortWork    work = "sort"     // Sort, beside vqsort
	pairsWork   work = "pairs"    // SortWithIdx, beside vqsort's K64V64 or K32V32
	avx2Work    work = "avx2"     // Sort and vqsort, both held to AVX2
	stdWork     work = "std"      // Sort, beside slices.Sort
	puregoWork  work = "purego"   // the kernel of the purego build, beside slices.Sort
	threadsWork work = "threads2" // Sort on two threads, beside one
	numpyWork   work = "numpy"    // Sort, beside NumPy
	argsortWork work = "argsort"  // Argsort, beside NumPy
	selectWork  work = "select"   // Select of the median, beside NumPy
	skewWork    work = "skew"     // Argsort, beside Argsort of uniform keys
)

var (
	tinySizes  = []int{2, 3, 5, 8, 12, 20, 40}
	shortSizes = []int{100, 300, 1e3, 2e3, 3e3, 1e4, 3e4}
	longSizes  = []int{1e5, 3e5, 1e6, 3e6, 1e7} // each is a batch by itself, as NumPy needs

	sizesFrom100 = slices.Concat(shortSizes, longSizes)
)

// A cell is a place in the grid of single-core rows.
type cell struct {
	work         work
	keyType      string
	keyBits      int
	isFloat      bool
	distribution workload.Distribution
	n            int
}

func cellOf[K order.Key](w work, d workload.Distribution, n int) cell {
	return cell{w, fmt.Sprintf("%T", K(0)), 8 * raw.Size[K](), order.IsFloat[K](), d, n}
}

func (c cell) name() string {
	return fmt.Sprintf("%s/%s/%s/%s", c.work, c.keyType, c.distribution, shortCount(c.n))
}

// shortCount writes 3000000 as 3e6.
func shortCount(n int) string {
	digits := strconv.Itoa(n)
	if lead := strings.TrimRight(digits, "0"); n >= 1000 && len(lead) == 1 {
		return fmt.Sprintf("%se%d", lead, len(digits)-1)
	}
	return digits
}

// gridRows returns every single-core row that needs no file from the user.
func gridRows(np *numpy) []row {
	return slices.Concat(
		rowsOf[uint64](np), rowsOf[int64](np), rowsOf[float64](np),
		rowsOf[uint32](np), rowsOf[int32](np), rowsOf[float32](np),
		rowsOf[uint16](np), rowsOf[int16](np),
		grid(pairsWork, sizesFrom100, pairsBesideVqsort[uint64, uint64, int64]),
		grid(pairsWork, sizesFrom100, pairsBesideVqsort[uint32, uint32, int32]),
	)
}

func rowsOf[K order.Key](np *numpy) []row {
	rows := grid(sortWork, sizesFrom100, besideVqsort[K])
	if slices.Contains(sortkernels.Kernels(), avx2Kernel) {
		rows = append(rows, grid(avx2Work, sizesFrom100, besideVqsortOnAVX2[K])...)
	}
	return slices.Concat(rows,
		grid(stdWork, slices.Concat(tinySizes, sizesFrom100), besideStd[K]),
		grid(puregoWork, sizesFrom100, puregoBesideStd[K]),
		grid(threadsWork, longSizes, besideOneThread[K]),
		grid(numpyWork, longSizes, sortBesideNumpy[K](np)),
		grid(argsortWork, longSizes, argsortBesideNumpy[K](np)),
		grid(selectWork, longSizes, selectBesideNumpy[K](np)),
		grid(skewWork, longSizes, argsortBesideUniform[K]),
	)
}

// grid returns the rows of one work and type, for each distribution and size.
func grid[K order.Key](w work, sizes []int, match match[K]) (rows []row) {
	for _, d := range distributionsOf[K]() {
		for _, n := range sizes {
			c := cellOf[K](w, d, n)
			start := func(r *rand.Rand) (contest, error) {
				source, err := sourceOf[K](d, r)
				if err != nil {
					return contest{}, err
				}
				return match.contest(n, source, r), nil
			}
			rows = append(rows, row{name: c.name(), target: c.target(), isExtra: !c.isDefault(), start: start})
		}
	}
	return rows
}

// distributionsOf leaves out those that would give floats NaNs, whose order
// vqsort leaves open, and random bits, which for integers are uniform.
func distributionsOf[K order.Key]() []workload.Distribution {
	all := slices.DeleteFunc(slices.Clone(workload.All), func(d workload.Distribution) bool { return d == workload.RandomBits })
	if order.IsFloat[K]() {
		return all
	}
	return append(all, executable)
}

func sourceOf[K order.Key](d workload.Distribution, r *rand.Rand) (race.Source[K], error) {
	if d != executable {
		return race.Generated[K](d, r), nil
	}
	words, err := executableWords[K]()
	return race.Stretches(words, r), err
}
