package asm

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

// A bench compares the routines of one implementation with their twins.
type bench[W order.Word] struct {
	*testing.T
	got, twin *stage.Routines[W]
	table     *stage.Table[W] // of got
	random    *rand.Rand
	codes     []order.Code[W]
	regions   [3]*guard.Region[W]
	digits    *guard.Region[uint16]
	short     *guard.Region[uint32]
	long      *guard.Region[uint64]
	where     guard.Placement
}

const maxWords = 1100

func TestAgainstTwins(t *testing.T) {
	words16, words32, words64 := stage.Implementations(Stages())
	if len(words32) == 0 {
		t.Skip("this build has no assembly")
	}
	t.Run("16", func(t *testing.T) { compareAll(t, words16) })
	t.Run("32", func(t *testing.T) { compareAll(t, words32) })
	t.Run("64", func(t *testing.T) { compareAll(t, words64) })
}

func compareAll[W order.Word](t *testing.T, list []stage.Implementation[W]) {
	checks := map[string]func(*bench[W], int){
		"Networks": (*bench[W]).networks, "TallNetworks": (*bench[W]).tallNetworks, "Merge": (*bench[W]).merge,
		"Partition": (*bench[W]).partition, "PartitionInto": (*bench[W]).partitionInto,
		"Sweeps": (*bench[W]).sweeps, "Finds": (*bench[W]).finds, "WholeSteps": (*bench[W]).wholeSteps, "Expand": (*bench[W]).expand, "Halves": (*bench[W]).halves,
	}
	if raw.Size[W]() > 2 {
		maps.Copy(checks, map[string]func(*bench[W], int){
			"Rank": (*bench[W]).rank, "Columns": (*bench[W]).columns, "Digits": (*bench[W]).findDigits, "Scatter": (*bench[W]).scatter,
			"ScatterColumns": (*bench[W]).scatterColumns, "ScatterBlocks": (*bench[W]).scatterBlocks,
			"Marks": (*bench[W]).marks, "Pack": (*bench[W]).pack, "Gather": (*bench[W]).gather, "SortSegments": (*bench[W]).sortSegments,
		})
	}
	for _, i := range list {
		t.Run(i.Target.Name+"/"+cmp.Or(i.Name, "base"), func(t *testing.T) {
			if best := target.Best(); !best.Includes(i.Target) {
				t.Skipf("this CPU has only %s", best)
			}
			for name, check := range checks {
				t.Run(name, func(t *testing.T) { newBench(t, list, i).run(check) })
			}
		})
	}
}

func newBench[W order.Word](t *testing.T, list []stage.Implementation[W], i stage.Implementation[W]) *bench[W] {
	chosen, signed := []string{i.Name}, order.CodeOf[W](order.Signed)
	b := &bench[W]{
		T: t, got: stage.Assemble(list, i.Target, chosen), twin: stage.Twins[W](), table: stage.NewTable(list, i.Target, chosen),
		random: rand.New(rand.NewPCG(1, 2)), digits: guard.NewRegion[uint16](t, maxWords),
		short: guard.NewRegion[uint32](t, maxWords), long: guard.NewRegion[uint64](t, maxWords),
		codes: []order.Code[W]{{}, order.Code[W]{}.Reversed(), signed, signed.Plus(99)},
	}
	if float := order.CodeOf[W](order.Float); raw.Size[W]() > 2 {
		b.codes = append(b.codes, float, float.Reversed())
	}
	for i := range b.regions {
		b.regions[i] = guard.NewRegion[W](t, 16*maxWords)
	}
	return b
}

// run checks every length. Those at the second guard page take every alignment in turn.
func (b *bench[W]) run(check func(*bench[W], int)) {
	for n := range maxWords {
		if testing.Short() && n > 80 && n%16 != 0 && n%13 != 0 {
			continue
		}
		for _, b.where = range []guard.Placement{guard.AtStart, guard.AtEnd, guard.Placement(1 + b.random.IntN(16))} {
			check(b, n)
			for _, region := range b.regions {
				region.Check()
			}
			b.digits.Check()
			b.short.Check()
			b.long.Check()
		}
	}
}

// words returns random words: all different, or drawn from a few that include
// the extremes, signed and unsigned.
func (b *bench[W]) words(n int) []W {
	top := ^W(0)
	few := []W{0, 1, top / 2, top/2 + 1, top - 1, top, W(b.random.Uint64())}
	words, repeat := make([]W, n), b.random.IntN(3) == 0
	for i := range words {
		if words[i] = W(b.random.Uint64()); repeat {
			words[i] = few[b.random.IntN(len(few))]
		}
	}
	return words
}

func (b *bench[W]) code() order.Code[W] { return b.codes[b.random.IntN(len(b.codes))] }

func (b *bench[W]) place(region int, words []W) []W { return b.regions[region].Place(words, b.where) }

func same[T comparable](t *testing.T, what string, n int, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s of %d words:\n got %v\nwant %v", what, n, got, want)
	}
}

func (b *bench[W]) partition(n int) {
	if n*raw.Size[W]() < 2*stage.GroupBytes {
		return
	}
	want, c := b.words(n), b.code()
	got, pivot := b.place(0, want), c.Encode(want[b.random.IntN(n)])
	run := func(r *stage.Routines[W], keys []W, state *stage.PartitionState) int {
		if c.IsIdentity() {
			return r.Partition(keys, pivot, state)
		}
		return r.PartitionCoded(keys, pivot, c.Negative, c.Flip, c.Offset, state)
	}
	var state, twinState stage.PartitionState
	state[stage.StateGroups] = 1 + b.random.Uint64N(10)
	twinState = state
	for left := -1; left < 0; {
		left = run(b.got, got, &state)
		same(b.T, "partition's count", n, []int{left}, []int{run(b.twin, want, &twinState)})
		if left < 0 {
			same(b.T, "paused partition", n, state[:], twinState[:])
		}
	}
	same(b.T, "partition", n, got, want)
}

// partitionInto compares the sides as sets, since their arrangement is free.
func (b *bench[W]) partitionInto(n int) {
	if n < 2*b.got.Step() {
		return
	}
	words := b.words(n)
	pivot := words[b.random.IntN(n)]
	b.both("partitionInto", make([]W, n), func(r *stage.Routines[W], dst []W) string {
		left := r.PartitionInto(dst, b.place(1, words), pivot)
		slices.Sort(dst[:left])
		slices.Sort(dst[left:])
		return fmt.Sprint(left)
	})
}

func (b *bench[W]) merge(n int) {
	c, words, cut := b.code(), b.words(n), b.random.IntN(n+1)
	slices.Sort(words[:cut])
	slices.Sort(words[cut:])
	all := slices.Sorted(slices.Values(words))
	b.twin.Decode(words, words, c.Negative, c.Flip, c.Offset)
	b.twin.Decode(all, all, c.Negative, c.Flip, c.Offset)

	// The two stop at different points, since their rounds differ in size.
	for _, r := range []*stage.Routines[W]{b.got, b.twin} {
		dst := b.place(2, make([]W, n))
		i, j := r.Merge(dst, b.place(0, words[:cut]), b.place(1, words[cut:]), c.Negative, c.Flip, c.Offset)
		if min(cut-i, n-cut-j) >= stage.MergeVectors*r.Lanes {
			b.Fatalf("merge of %d and %d words stopped early, at %d and %d", cut, n-cut, i, j)
		}
		same(b.T, "merge", n, dst[:i+j], all[:i+j])
		taken := slices.Concat(words[:i], words[cut:cut+j])
		same(b.T, "what merge took", n, slices.Sorted(slices.Values(taken)), slices.Sorted(slices.Values(all[:i+j])))
	}
}

// both runs f with each set of routines on the same words, and compares the
// words and what f returns.
func (b *bench[W]) both(what string, words []W, f func(r *stage.Routines[W], words []W) string) {
	got, want := b.place(0, words), slices.Clone(words)
	same(b.T, what+"'s result", len(words), []string{f(b.got, got)}, []string{f(b.twin, want)})
	same(b.T, what, len(words), got, want)
	b.regions[0].Check()
}

func (b *bench[W]) sweeps(n int) {
	if n < b.got.Lanes {
		return
	}
	c, words := b.code(), b.words(n)
	lo, hi := min(words[0], words[1]), max(words[0], words[1])
	b.both("bounds", words, func(r *stage.Routines[W], w []W) string { return fmt.Sprint(r.Bounds(w, c.Negative, c.Flip, c.Offset)) })
	b.both("encode", words, func(r *stage.Routines[W], w []W) string {
		r.Encode(w, b.place(1, words), c.Negative, c.Flip, c.Offset)
		return ""
	})
	b.both("encode in place", words, func(r *stage.Routines[W], w []W) string {
		r.Encode(w, w, c.Negative, c.Flip, c.Offset)
		return ""
	})
	b.both("decode", words, func(r *stage.Routines[W], w []W) string {
		r.Decode(w, b.place(1, words), c.Negative, c.Flip, c.Offset)
		r.Decode(w, w, c.Negative, c.Flip, c.Offset)
		return ""
	})
	if groups := n &^ (stage.GroupBytes/raw.Size[W]() - 1); groups > 0 {
		b.both("copyBlock", words, func(r *stage.Routines[W], w []W) string {
			r.CopyBlock(w[n-groups:], b.place(1, words[:groups]), w)
			return ""
		})
		b.both("count", words[:groups], func(r *stage.Routines[W], w []W) string { return fmt.Sprint(r.Count(w, hi)) })
	}
	b.both("fill", words, func(r *stage.Routines[W], w []W) string { r.Fill(w, hi); return "" })
	b.both("mask", words, func(r *stage.Routines[W], w []W) string { r.Mask(w, hi); return "" })
	b.both("tie", words, func(r *stage.Routines[W], w []W) string { r.Tie(w, lo, hi, words[n/2]); return "" })
}

func (b *bench[W]) halves(n int) {
	if n < 2*b.got.Lanes {
		return
	}
	c, keys := b.code(), b.words(n)
	for i, word := range keys {
		keys[i] = c.Decode(word >> (4 * raw.Size[W]()))
	}
	halfBytes := n * raw.Size[W]() / 2
	b.both("narrow and widen in place", keys, func(r *stage.Routines[W], w []W) string {
		halves := raw.Slice[byte](w)[:halfBytes]
		r.Narrow(halves, w, c.Negative, c.Flip, c.Offset)
		narrowed := string(halves)
		r.Widen(w, halves, c.Negative, c.Flip, c.Offset)
		same(b.T, "widen", n, w, keys)
		return narrowed
	})
	b.both("narrow and widen", keys, func(r *stage.Routines[W], w []W) string {
		halves := raw.Slice[byte](b.place(1, make([]W, (n+1)/2)))
		if b.where == guard.AtEnd {
			halves = halves[len(halves)-halfBytes:]
		}
		r.Narrow(halves, w, c.Negative, c.Flip, c.Offset)
		clear(w)
		r.Widen(w, halves, c.Negative, c.Flip, c.Offset)
		return string(halves)
	})
}

func (b *bench[W]) expand(n int) {
	c, first, counts := b.code(), b.words(1)[0], make([]uint32, 1+b.random.IntN(n/8+1))
	for i := range counts {
		counts[i] = b.random.Uint32N(1 << b.random.IntN(8))
	}
	b.both("expand", make([]W, n), func(r *stage.Routines[W], w []W) string {
		values, written := r.Expand(w, b.short.Place(counts, b.where), first, c.Negative, c.Flip, c.Offset)
		clear(w[written:])
		return fmt.Sprint(values, written)
	})
}

func (b *bench[W]) finds(n int) {
	if n <= b.got.Lanes {
		return
	}
	for _, at := range []int{0, 1, n - 1, 1 + b.random.IntN(n-1)} {
		c, words := b.code(), b.words(n)
		slices.Sort(words)
		words[at] = 0
		b.twin.Decode(words, words, c.Negative, c.Flip, c.Offset)
		b.both("findDescent", words, func(r *stage.Routines[W], w []W) string {
			return fmt.Sprint(r.FindDescent(w, c.Negative, c.Flip, c.Offset))
		})

		for i := range words {
			words[i] = W(i) << 4
		}
		words[at] = words[max(at-1, 0)] + 1
		b.both("findTie", words, func(r *stage.Routines[W], w []W) string { return fmt.Sprint(r.FindTie(w, ^W(15))) })
	}
}

func (b *bench[W]) wholeSteps(n int) {
	if n == 0 || n%b.got.Step() != 0 {
		return
	}
	words, other := b.words(n), b.words(n)
	b.both("remove", words, func(r *stage.Routines[W], w []W) string {
		kept := r.Remove(w, w, words[n/2])
		clear(w[kept:])
		return fmt.Sprint(kept)
	})
	b.both("compact", append(b.words(n), words[0]), func(r *stage.Routines[W], w []W) string {
		kept := r.Compact(w[:n], w)
		clear(w[kept:n])
		return fmt.Sprint(kept)
	})
	b.both("swapReversed", words, func(r *stage.Routines[W], w []W) string {
		other := b.place(1, other)
		r.SwapReversed(w, other)
		return fmt.Sprint(other)
	})
	b.both("unzip", words, func(r *stage.Routines[W], w []W) string {
		payload := b.place(1, other)
		r.Unzip(w, payload, raw.View[[2]W](b.place(2, slices.Concat(other, words))))
		return string(raw.Bytes(payload))
	})
}

func (b *bench[W]) pack(n int) {
	const unit, positionBits, first = 16, 11, 77
	if n == 0 || n%unit != 0 {
		return
	}
	words, wordBits := b.words(n), uint64(8*raw.Size[W]())
	b.both("pack64", words, func(r *stage.Routines[W], w []W) string {
		packed := b.long.Place(make([]uint64, n), b.where)
		r.Pack64(packed, w, slices.Min(w), positionBits, positionBits, first)
		return string(raw.Bytes(packed))
	})
	b.both("pack32", words, func(r *stage.Routines[W], w []W) string {
		packed := b.short.Place(make([]uint32, n), b.where)
		r.Pack32(packed, w, slices.Min(w), wordBits-32+positionBits, positionBits, first)
		return string(raw.Bytes(packed))
	})
}

func (b *bench[W]) marks(n int) {
	if n == 0 || n%64 != 0 {
		return
	}
	words, marks := b.words(n), make([]uint64, n/64)
	b.both("mark", words, func(r *stage.Routines[W], w []W) string {
		clear(marks)
		r.Mark(marks, w, words[0], words[1]-words[0])
		return fmt.Sprint(marks)
	})
	b.both("sift", words, func(r *stage.Routines[W], w []W) string {
		others, marked := b.place(1, words), stage.CountMarks(marks)
		r.Sift(w, others, w, marks)
		clear(w[marked:])
		return fmt.Sprint(others[:n-marked])
	})
}
