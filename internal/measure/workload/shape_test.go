package workload

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

func TestShapesHaveEachTraitOftenButNotAlways(t *testing.T) {
	checkTraits[int32](t)
	checkTraits[int64](t)
	checkTraits[float64](t)
}

func checkTraits[K order.Key](t *testing.T) {
	const shapes, n = 200, 1000
	r, keys, seen := rand.New(rand.NewPCG(1, 2)), make([]K, n), map[string]int{}
	var shape Shape[K]
	for range shapes {
		shape.Draw(r)
		shape.Fill(keys)
		descents := 0
		for i := 1; i < n; i++ {
			if keys[i] < keys[i-1] {
				descents++
			}
		}
		slices.Sort(keys)
		middle := (float64(keys[n/2]) - float64(keys[0])) / (float64(keys[n-1]) - float64(keys[0]))
		for trait, has := range map[string]bool{
			"runs": descents < n/10, "no order": descents > 2*n/5,
			"a heavy tail": middle < 0.05, "balance": 0.4 < middle && middle < 0.6,
			"repeats": len(slices.Compact(keys)) < n/2,
		} {
			if has {
				seen[trait]++
			}
		}
	}
	for _, trait := range []string{"runs", "no order", "a heavy tail", "balance", "repeats"} {
		if seen[trait] < shapes/10 || seen[trait] > 9*shapes/10 {
			t.Errorf("%d of %d shapes of %T have %s", seen[trait], shapes, K(0), trait)
		}
	}
}
