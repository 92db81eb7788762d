package hypercube_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/sortkernels"
)

// drawKey returns a key of one of some shapes, which a digit follows well or badly.
func drawKey[K hypercube.Key](r *rand.Rand, shape int) K {
	switch shape {
	case 0:
		return order.KeyOf[K](r.Uint64()) // NaNs too
	case 1:
		return K(int64(1e6 * r.NormFloat64()))
	case 2:
		return K(int64(math.Exp(20 * r.Float64())))
	case 3:
		return K(r.IntN(20_000) * 1000)
	default:
		if r.IntN(8<<r.IntN(3)) == 0 {
			return order.KeyOf[K](order.WordOf(K(0)) - r.Uint64N(2)) // heavy, and -0 beside +0
		}
		return order.KeyOf[K](r.Uint64())
	}
}

// checkBuckets sorts ragged parts into random shares, on ranks with unlike kernels and limits.
// It reports whether they sorted by buckets.
func checkBuckets[K hypercube.Key](t *testing.T, seed uint64) bool {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 6))
	parts, using := make([][]K, 2+r.IntN(4)), []sortkernels.Option{}
	if r.IntN(2) == 0 {
		using = append(using, sortkernels.Descending())
	}
	sort, kernels := sortkernels.GetSortFunction[K](using...), sortkernels.Kernels()
	opts := make([][]hypercube.Option, len(parts))
	for rank := range parts {
		n := []int{0, 3, r.IntN(3000), r.IntN(1 << 17)}[r.IntN(4)]
		if rank == 1 {
			n++ // some rank has keys
		}
		for range n {
			parts[rank] = append(parts[rank], drawKey[K](r, int(seed%5)))
		}
		if r.IntN(4) == 0 {
			sort(parts[rank])
		}
		limit := []sortkernels.Option{sortkernels.Threads(1), sortkernels.Threads(3), sortkernels.MaxScratch(0)}[r.IntN(3)]
		opts[rank] = []hypercube.Option{hypercube.Using(using...), hypercube.Using(sortkernels.WithKernel(kernels[r.IntN(len(kernels))]), limit)}
	}
	all := slices.Concat(parts...)
	sort(all)
	want := sortcases.Deal(all, len(parts))
	if r.IntN(2) == 0 {
		for rank := range want {
			n := []int{0, 1, r.IntN(len(all) + 1), len(all) / 2}[r.IntN(4)]
			if n = min(n, len(all)); rank == len(want)-1 {
				n = len(all)
			}
			want[rank], all = all[:n], all[n:]
			opts[rank] = append(opts[rank], hypercube.Counts(n))
		}
	}

	done := make([]bool, len(parts))
	err := local.Run(len(parts), func(c *comm.Comm) error {
		me := c.Rank()
		keys, ok, err := hypercube.TryBuckets(c, parts[me], opts[me]...)
		if done[me] = ok; !ok {
			return err
		}
		if fits := len(keys) <= len(parts[me]); len(keys) > 0 && raw.Overlap(keys, parts[me]) != fits {
			t.Errorf("seed %d: rank %d had %d keys and got %d, in the wrong storage", seed, me, len(parts[me]), len(keys))
		}
		return cmp.Or(err, sortcases.Same(keys, want[me]))
	})
	if err != nil {
		t.Errorf("seed %d, %T on %d ranks: %v", seed, K(0), len(parts), err)
	}
	return done[0]
}

func TestBuckets(t *testing.T) {
	const seeds = 30
	for name, check := range map[string]func(*testing.T, uint64) bool{
		"uint64": checkBuckets[uint64], "float64": checkBuckets[float64], "int32": checkBuckets[int32], "float32": checkBuckets[float32],
	} {
		byBuckets := 0
		for seed := range uint64(seeds) {
			byBuckets += raw.OneIf[int](check(t, seed))
		}
		if t.Log(name, byBuckets); byBuckets < seeds/3 {
			t.Errorf("only %d of %d sorts of %s went by buckets", byBuckets, seeds, name)
		}
	}
}

// Sort chooses buckets by itself here, or has to fall back where a key is heavy.
func TestManyKeys(t *testing.T) {
	const p, m = 2, hypercube.BucketMinKeys
	radix, quick := hypercube.Using(sortkernels.WithKernel("radix")), hypercube.Using(sortkernels.WithKernel("pdq"))
	inputs := map[string][][]uint64{}
	for _, input := range sortcases.All {
		inputs[input.Name] = input.Parts(p, m)
	}
	inputs["one rank sorted"] = [][]uint64{inputs["uniform"][0], inputs["sorted"][1]}
	inputs["one rank zero"] = [][]uint64{inputs["uniform"][0], inputs["zero"][1]}
	inputs["one rank tiny"] = [][]uint64{{7}, inputs["uniform"][1]}

	for name, parts := range inputs {
		all := slices.Concat(parts...)
		sortkernels.Sort(all)
		want := sortcases.Deal(all, p)
		err := local.Run(p, func(c *comm.Comm) error {
			keys, err := hypercube.Sort(c, slices.Clone(parts[c.Rank()]), radix)
			return cmp.Or(err, sortcases.Same(keys, want[c.Rank()]))
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		// A kernel without radix passes never asks for buckets.
		keysOf := func(rank int) []uint64 { return slices.Clone(parts[rank]) }
		buckets, merges := costOf(t, p, keysOf, radix), costOf(t, p, keysOf, quick)
		if buckets.keysSent != merges.keysSent {
			t.Errorf("%s: a rank sent %d keys, want %d", name, buckets.keysSent, merges.keysSent)
		}
		if name == "uniform" && buckets == merges || name == "sorted" && buckets != merges {
			t.Errorf("%s: the costs are %+v with radix passes, and %+v without", name, buckets, merges)
		}
	}
}

func TestFaultsInBuckets(t *testing.T) {
	parts := sortcases.All[0].Parts(3, 1000)
	want := sortcases.Sorted(parts)
	faulttest.Check(t, len(parts), func(c *comm.Comm) error {
		keys, _, err := hypercube.TryBuckets(c, slices.Clone(parts[c.Rank()]))
		return cmp.Or(err, sortcases.Same(keys, want[c.Rank()]))
	})
}
