package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

// A band gives a kernel the sizes from its own up to the next band's.
type band struct {
	from   int
	kernel recipe.Kernel
}

// bands ascend from a size of 0.
type bands []band

// unbounded is where the last band ends.
const unbounded = math.MaxInt

func (b bands) kernelAt(n int) recipe.Kernel {
	i := len(b) - 1
	for b[i].from > n {
		i--
	}
	return b[i].kernel
}

func (b bands) uses(kernel recipe.Kernel) bool {
	return slices.ContainsFunc(b, func(one band) bool { return one.kernel == kernel })
}

// overlay returns a copy of b in which kernel has the sizes from one up to another.
func (b bands) overlay(from, to int, kernel recipe.Kernel) bands {
	result := slices.DeleteFunc(slices.Clone(b), func(one band) bool { return from <= one.from && one.from <= to })
	result = append(result, band{from, kernel})
	if to != unbounded {
		result = append(result, band{to, b.kernelAt(to)})
	}
	slices.SortFunc(result, func(x, y band) int { return cmp.Compare(x.from, y.from) })
	return slices.CompactFunc(result, func(x, y band) bool { return x.kernel == y.kernel })
}
