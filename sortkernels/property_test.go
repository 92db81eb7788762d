package sortkernels

import (
	"flag"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/testing/recipes"
)

func TestMain(m *testing.M) {
	// A -rapid flag on the command line is parsed later, and so still wins.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// drawKeys joins runs from several distributions, with special values among them.
func drawKeys[K Key](t *rapid.T) []K {
	var keys []K
	for range rapid.IntRange(1, 3).Draw(t, "runs") {
		d := rapid.SampledFrom(workload.All).Draw(t, "distribution")
		n := rapid.IntRange(0, 60).Draw(t, "rows")*rapid.IntRange(0, 60).Draw(t, "columns") + rapid.IntRange(0, 9).Draw(t, "more")
		keys = append(keys, workload.Make[K](d, n, rapid.Uint64().Draw(t, "seed"))...)
		keys = append(keys, rapid.SliceOfN(rapid.SampledFrom(specials[K]()), 0, 3).Draw(t, "specials")...)
		if rapid.Bool().Draw(t, "any bits") {
			keys = append(keys, order.KeyOf[K](rapid.Uint64().Draw(t, "bits")))
		}
	}
	return keys
}

func drawVariant(t *rapid.T, opts ...Option) variant {
	kernel := rapid.SampledFrom(Kernels()).Draw(t, "kernel")
	opts = append(opts, WithKernel(kernel), Threads(rapid.IntRange(1, 4).Draw(t, "threads")),
		MaxScratch(rapid.SampledFrom([]int{1 << 27, 1 << 27, 30_000, 0}).Draw(t, "scratch")))
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "recipe"), 0))
	profile := recipes.Profile(kernel, recipes.AnyStages(r), recipes.AnyParams(r))
	return variant{kernel, newPlan(append(opts, WithProfile(profile))...)}
}

func matchesReference[K Key](t *rapid.T) {
	keys := drawKeys[K](t)
	if rapid.Bool().Draw(t, "descending") {
		checkSorts(t, "keys", keys, []variant{drawVariant(t, Descending())})
		return
	}
	two := []variant{drawVariant(t), drawVariant(t)}
	checkSorts(t, "keys", keys, two)
	checkSelections(t, "keys", keys, rapid.IntRange(0, len(keys)).Draw(t, "k"), two)
}

func anyTypeMatchesReference(t *rapid.T) {
	properties := []func(*rapid.T){
		matchesReference[float64], matchesReference[uint64], matchesReference[int64], matchesReference[float32],
		matchesReference[uint32], matchesReference[int32], matchesReference[int16], matchesReference[uint8],
	}
	properties[rapid.IntRange(0, len(properties)-1).Draw(t, "type")](t)
}

func TestAnyKeysUnderAnyParameters(t *testing.T) { rapid.Check(t, anyTypeMatchesReference) }

func FuzzSorts(f *testing.F) { f.Fuzz(rapid.MakeFuzz(anyTypeMatchesReference)) }
