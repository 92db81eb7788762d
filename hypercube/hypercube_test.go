package hypercube_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// checkSorts compares both sorts of parts with serial ones.
func checkSorts[K hypercube.Key](t *testing.T, parts [][]K) {
	t.Helper()
	stable, idx := sortcases.SortedWithIdx(parts)
	want := sortcases.Sorted(parts)
	checkResults(t, parts, want, stable, idx)
	if len(parts) > 2 {
		checkResults(t, parts, want, stable, idx, hypercube.FanOut(2+len(parts)%2))
	}
}

func checkResults[K hypercube.Key](t *testing.T, parts, want, wantStable [][]K, wantIdx [][]int64, opts ...hypercube.Option) {
	t.Helper()
	positions := sortcases.Positions(parts)
	err := local.Run(len(parts), func(c *comm.Comm) error {
		me := c.Rank()
		keys, err := hypercube.Sort(c, slices.Clone(parts[me]), opts...)
		if err := cmp.Or(err, sortcases.Same(keys, want[me])); err != nil {
			return fmt.Errorf("Sort: %w", err)
		}
		keys, idx, err := hypercube.SortWithIdx(c, slices.Clone(parts[me]), positions[me], opts...)
		if err := cmp.Or(err, sortcases.Same(keys, wantStable[me]), sortcases.Same(idx, wantIdx[me])); err != nil {
			return fmt.Errorf("SortWithIdx: %w", err)
		}
		return nil
	})
	if err != nil {
		t.Errorf("%T on %d ranks: %v", K(0), len(parts), err)
	}
}

func TestHardInputs(t *testing.T) {
	for _, input := range sortcases.All {
		t.Run(input.Name, func(t *testing.T) {
			for _, p := range []int{1, 2, 3, 4, 5, 7, 8, 12, 17} {
				for _, m := range []int{1, 10, 700} {
					checkSorts(t, input.Parts(p, m))
				}
			}
			checkSorts(t, input.Parts(3, 20_000)) // several rounds of selection
		})
	}
}

func TestKeyTypes(t *testing.T) {
	type celsius float32
	for _, check := range []func(*testing.T){
		checkType[int8], checkType[int16], checkType[int32], checkType[int64], checkType[int],
		checkType[uint8], checkType[uint16], checkType[uint32], checkType[uint64], checkType[uint], checkType[uintptr],
		checkType[float32], checkType[float64], checkType[celsius],
	} {
		check(t)
	}
}

func checkType[K hypercube.Key](t *testing.T) {
	for seed := range uint64(12) {
		checkSorts(t, randomParts[K](seed))
	}
}

// randomParts returns ragged parts in which the least and greatest keys, zeros
// of both signs and NaNs of many kinds are common.
func randomParts[K hypercube.Key](seed uint64) [][]K {
	random := rand.New(rand.NewPCG(seed, 0))
	zero := order.WordOf(K(0))
	special := []uint64{0, 1, 1 << 22, 1 << 23, 1 << 52, zero - 1, zero, zero + 1, math.MaxUint64 - 1, math.MaxUint64}
	parts := make([][]K, 1+random.IntN(9))
	for rank := range parts {
		for range random.IntN(1 << random.IntN(12)) {
			word := random.Uint64()
			if random.Uint64N(3) >= seed%3 {
				word = special[random.IntN(len(special))]
			}
			parts[rank] = append(parts[rank], order.KeyOf[K](word))
		}
	}
	return parts
}

func TestDescending(t *testing.T) {
	for seed := range uint64(12) {
		checkDescending(t, randomParts[float32](seed))
		checkDescending(t, randomParts[int8](seed))
	}
	for _, input := range sortcases.All {
		checkDescending(t, input.Parts(5, 700))
	}
}

func checkDescending[K hypercube.Key](t *testing.T, parts [][]K) {
	t.Helper()
	all := slices.Concat(sortcases.Sorted(parts)...)
	slices.Reverse(all)
	stable, idx := sortcases.SortedBy(parts, func(a, b K) int { return cmp.Compare(b, a) })
	checkResults(t, parts, sortcases.Deal(all, len(parts)), stable, idx,
		hypercube.Using(sortkernels.Descending()), hypercube.Using(sortkernels.Threads(2)))
}

func TestPayloadTypes(t *testing.T) {
	checkPayload(t, func(int64) struct{} { return struct{}{} })
	checkPayload(t, func(i int64) [3]byte { return [3]byte{byte(i), byte(i >> 8), 7} })
	checkPayload(t, func(i int64) [5]float64 { return [5]float64{4: float64(i)} })
}

func checkPayload[I comparable](t *testing.T, payload func(position int64) I) {
	parts := randomParts[int16](4)
	payloads := func(positions []int64) (idx []I) {
		for _, position := range positions {
			idx = append(idx, payload(position))
		}
		return idx
	}
	positions := sortcases.Positions(parts)
	_, want := sortcases.SortedWithIdx(parts)
	err := local.Run(len(parts), func(c *comm.Comm) error {
		_, idx, err := hypercube.SortWithIdx(c, parts[c.Rank()], payloads(positions[c.Rank()]))
		if err == nil && !slices.Equal(idx, payloads(want[c.Rank()])) {
			return fmt.Errorf("wrong %T", idx)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

// Ranks in one process may hold neighbouring parts of one array.
func TestStorage(t *testing.T) {
	for _, bounds := range [][]int{{0, 1000, 2000, 3000}, {0, 10, 2900, 3000}} {
		all := sortcases.All[0].Keys(0, 1, 3000)
		want := sortcases.Deal(slices.Sorted(slices.Values(all)), 3)
		got := make([][]uint64, 3)
		err := local.Run(3, func(c *comm.Comm) (err error) {
			me := c.Rank()
			got[me], err = hypercube.Sort(c, all[bounds[me]:bounds[me+1]])
			return err
		})
		for rank := range got {
			if err := cmp.Or(err, sortcases.Same(got[rank], want[rank])); err != nil {
				t.Fatalf("bounds %v: %v", bounds, err)
			}
			input := all[bounds[rank]:bounds[rank+1]]
			if reused := raw.Overlap(got[rank], input); reused != (len(input) >= 1000) {
				t.Errorf("rank %d had %d keys; storage reused: %v", rank, len(input), reused)
			}
		}
	}
}

// checkRefused checks that all ranks get an error when rank 1 calls odd while
// the others sort int32 keys, and that they keep their keys and can go on.
func checkRefused(t *testing.T, want string, odd func(*comm.Comm, []int32) error) {
	t.Helper()
	err := local.Run(3, func(c *comm.Comm) (err error) {
		keys := []int32{3, 1, 2}
		if c.Rank() == 1 {
			err = odd(c, keys)
		} else {
			_, err = hypercube.Sort(c, keys)
		}
		if err == nil || !strings.Contains(err.Error(), "rank 1: "+want) {
			t.Errorf("rank %d got %v, want %q", c.Rank(), err, want)
		}
		if err := sortcases.Same(keys, []int32{3, 1, 2}); err != nil {
			return err
		}
		_, err = hypercube.Sort(c, keys)
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func withIdx[I any](idx []I) func(*comm.Comm, []int32) error {
	return func(c *comm.Comm, keys []int32) error {
		_, _, err := hypercube.SortWithIdx(c, keys, idx)
		return err
	}
}

func TestBadInput(t *testing.T) {
	checkRefused(t, "hypercube: 3 keys but 2 indices", withIdx(make([]int, 2)))
	checkRefused(t, "hypercube: a []string holds pointers", withIdx(make([]string, 3)))
	checkRefused(t, "comm: hypercube.SortWithIdx called while rank 0 calls hypercube.Sort", withIdx(make([]int16, 3)))
	checkRefused(t, "hypercube: it sorts int32 keys in descending order", func(c *comm.Comm, keys []int32) error {
		_, err := hypercube.Sort(c, keys, hypercube.Using(sortkernels.Descending()))
		return err
	})
	checkRefused(t, "hypercube: keys and idx overlap", func(c *comm.Comm, keys []int32) error { return withIdx(keys)(c, keys) })
	checkRefused(t, "hypercube: it sorts float32 keys in ascending order, but rank 0 sorts int32", func(c *comm.Comm, _ []int32) error {
		_, err := hypercube.Sort(c, []float32{1})
		return err
	})
}

func TestIndicesOfDifferentSizes(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error {
		sort := withIdx([]int32{0})
		if c.Rank() == 1 {
			sort = withIdx([]int16{0})
		}
		if err := sort(c, []int32{1}); err == nil || !strings.Contains(err.Error(), "it sorts int32 keys with 2-byte indices") {
			t.Errorf("rank %d got %v", c.Rank(), err)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestProgramsMessagesAreLeftAlone(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error {
		peer, got := 1-c.Rank(), make([]int, 1)
		receive := comm.Irecv(c, peer, 0, got)
		keys, err := hypercube.Sort(c, []int{peer})
		return cmp.Or(err, comm.Send(c, peer, 0, []int{7}), receive.Wait(),
			sortcases.Same(keys, []int{c.Rank()}), sortcases.Same(got, []int{7}))
	})
	if err != nil {
		t.Error(err)
	}
}
