package asm

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

// A bench compares one instruction set's routines with their twins.
type bench[W order.Word] struct {
	*testing.T
	got, twin *leaf.Routines[W]
	random    *rand.Rand
	codes     []order.Code[W]
	regions   [3]*guard.Region[W]
	where     guard.Placement
}

const maxWords = 1100

func TestAgainstTwins(t *testing.T) {
	for isa := cpu.AVX2; isa <= cpu.AVX512; isa++ {
		t.Run(isa.String(), func(t *testing.T) {
			if isa > leaf.Best() {
				t.Skipf("this CPU or build has only %s", leaf.Best())
			}
			t.Run("32", func(t *testing.T) { compare(t, isa, order.For[float32, uint32](), order.For[int32, uint32]()) })
			t.Run("64", func(t *testing.T) { compare(t, isa, order.For[float64, uint64](), order.For[int64, uint64]()) })
		})
	}
}

func compare[W order.Word](t *testing.T, isa cpu.ISA, float, signed order.Code[W]) {
	for name, check := range map[string]func(*bench[W], int){
		"Networks": (*bench[W]).networks, "Partition": (*bench[W]).partition, "Merge": (*bench[W]).merge,
		"Scatter": (*bench[W]).scatter, "Classify": (*bench[W]).classify, "Sweeps": (*bench[W]).sweeps,
		"Finds": (*bench[W]).finds, "Marks": (*bench[W]).marks, "WholeVectors": (*bench[W]).wholeVectors,
	} {
		t.Run(name, func(t *testing.T) {
			b := &bench[W]{
				T: t, got: leaf.Lookup[W](isa), twin: leaf.Lookup[W](cpu.Scalar), random: rand.New(rand.NewPCG(1, 2)),
				codes: []order.Code[W]{{}, order.Code[W]{}.Reversed(), signed, float, float.Reversed()},
			}
			for i := range b.regions {
				b.regions[i] = guard.NewRegion[W](t, 8*maxWords)
			}
			// Lengths at the second guard page take every alignment in turn.
			for n := range maxWords {
				for _, b.where = range []guard.Placement{guard.AtStart, guard.AtEnd, guard.Placement(1 + b.random.IntN(16))} {
					check(b, n)
					for _, region := range b.regions {
						region.Check()
					}
				}
			}
		})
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

func (b *bench[W]) networks(n int) {
	for i, network := range b.got.Networks {
		if n < b.got.Lanes<<i || n > 2*b.got.Lanes<<i {
			continue
		}
		for range 4 {
			words := b.words(n)
			flip := b.code().Flip
			want := slices.SortedFunc(slices.Values(words), func(a, b W) int { return cmp.Compare(a^flip, b^flip) })
			src, dst := b.place(0, words), b.place(1, words)
			network(dst, src, flip)
			same(b.T, "network", n, dst, want)
			same(b.T, "network's source", n, src, words)
			network(src, src, flip)
			same(b.T, "network in place", n, src, want)
			if n <= networkWords {
				b.twin.Networks[0](words, words, flip)
				same(b.T, "network's twin", n, words, want)
			}
		}
	}
}

func (b *bench[W]) partition(n int) {
	if n*raw.Size[W]() < 2*leaf.GroupBytes {
		return
	}
	want, c := b.words(n), b.code()
	got, pivot := b.place(0, want), c.Encode(want[b.random.IntN(n)])
	run := func(r *leaf.Routines[W], keys []W, state *leaf.PartitionState) int {
		if c.IsIdentity() {
			return r.Partition(keys, pivot, state)
		}
		return r.PartitionCoded(keys, pivot, c.Negative, c.Flip, c.Offset, state)
	}
	var state, twinState leaf.PartitionState
	state[leaf.StateGroups] = 1 + b.random.Uint64N(10)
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

func (b *bench[W]) merge(n int) {
	c, words, cut := b.code(), b.words(n), b.random.IntN(n+1)
	slices.Sort(words[:cut])
	slices.Sort(words[cut:])
	all := slices.Sorted(slices.Values(words))
	decode(words, c.Negative, c.Flip, c.Offset)
	decode(all, c.Negative, c.Flip, c.Offset)

	// The two stop at different points, since their rounds differ in size.
	for _, r := range []*leaf.Routines[W]{b.got, b.twin} {
		dst := b.place(2, make([]W, n))
		i, j := r.Merge(dst, b.place(0, words[:cut]), b.place(1, words[cut:]), c.Negative, c.Flip, c.Offset)
		if min(cut-i, n-cut-j) >= leaf.MergeVectors*r.Lanes {
			b.Fatalf("merge of %d and %d words stopped early, at %d and %d", cut, n-cut, i, j)
		}
		same(b.T, "merge", n, dst[:i+j], all[:i+j])
		taken := slices.Concat(words[:i], words[cut:cut+j])
		same(b.T, "what merge took", n, slices.Sorted(slices.Values(taken)), slices.Sorted(slices.Values(all[:i+j])))
	}
}

// digit leaves some words outside its range on both sides.
func (b *bench[W]) digit() leaf.Digit[W] {
	return leaf.NewDigit(W(b.random.Uint64())/4, ^(W(b.random.Uint64()) / 4), 1+b.random.IntN(7))
}

func (b *bench[W]) scatter(n int) {
	d, words := b.digit(), b.words(n)
	cursors := make([]uint32, d.Buckets())
	for i := range cursors {
		cursors[i] = uint32(i * n)
	}
	twinCursors, want := slices.Clone(cursors), make([]W, n*d.Buckets())
	got := b.place(1, want)
	b.got.Scatter(got, b.place(0, words), cursors, d.Lo, d.Span, d.Scale)
	b.twin.Scatter(want, words, twinCursors, d.Lo, d.Span, d.Scale)
	same(b.T, "scatter", n, got, want)
	same(b.T, "scatter's cursors", n, cursors, twinCursors)
	if n == 0 {
		return
	}

	digits := make([]uint16, n)
	b.both("digits", words, func(r *leaf.Routines[W], w []W) string {
		clear(digits)
		counts := make([]int, d.Buckets())
		r.Digits(digits, counts, w, d.Lo, d.Span, d.Scale)
		return fmt.Sprint(string(raw.Bytes(digits)), counts)
	})
	for i, word := range words {
		if int(digits[i]) != d.Of(word) {
			b.Fatalf("the digit of %#x is %d, but Digit.Of says %d", word, digits[i], d.Of(word))
		}
	}
	b.both("scatterBy", make([]W, len(want)), func(r *leaf.Routines[W], dst []W) string {
		cursors := make([]int, d.Buckets())
		for i := range cursors {
			cursors[i] = i * n
		}
		r.ScatterBy(dst, b.place(1, words), digits, cursors)
		return fmt.Sprint(cursors)
	})
}

func (b *bench[W]) classify(n int) {
	d, want := b.digit(), b.words(n)
	block := (1 + b.random.IntN(3)) * leaf.GroupBytes / raw.Size[W]()
	cursors := make([][2]uint32, d.Buckets())
	for i := range cursors {
		cursors[i] = [2]uint32{uint32(i * block), uint32((i + 1) * block)}
	}
	twinCursors, twinBuffers := slices.Clone(cursors), make([]W, block*d.Buckets())
	labels, twinLabels := make([]uint16, n/block), make([]uint16, n/block)
	got, buffers := b.place(0, want), b.place(1, twinBuffers)
	blocks := b.got.Classify(got, labels, got, buffers, cursors, block, d.Lo, d.Span, d.Scale)
	twinBlocks := b.twin.Classify(want, twinLabels, want, twinBuffers, twinCursors, block, d.Lo, d.Span, d.Scale)
	same(b.T, "classify's labels", n, labels[:blocks], twinLabels[:twinBlocks])
	same(b.T, "classify", n, got, want)
	same(b.T, "classify's buffers", n, buffers, twinBuffers)
	same(b.T, "classify's cursors", n, cursors, twinCursors)
}

// both runs f with each set of routines on the same words, and compares the
// words and what f returns.
func (b *bench[W]) both(what string, words []W, f func(r *leaf.Routines[W], words []W) string) {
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
	b.both("bounds", words, func(r *leaf.Routines[W], w []W) string { return fmt.Sprint(r.Bounds(w)) })
	b.both("encode", words, func(r *leaf.Routines[W], w []W) string {
		return fmt.Sprint(r.Encode(w, b.place(1, words), c.Negative, c.Flip, c.Offset))
	})
	b.both("encode in place", words, func(r *leaf.Routines[W], w []W) string {
		return fmt.Sprint(r.Encode(w, w, c.Negative, c.Flip, c.Offset))
	})
	b.both("decode", words, func(r *leaf.Routines[W], w []W) string { r.Decode(w, c.Negative, c.Flip, c.Offset); return "" })
	if groups := n &^ (leaf.GroupBytes/raw.Size[W]() - 1); groups > 0 {
		b.both("copyBlock", words, func(r *leaf.Routines[W], w []W) string {
			r.CopyBlock(w[n-groups:], b.place(1, words[:groups]), w)
			return ""
		})
		b.both("count", words[:groups], func(r *leaf.Routines[W], w []W) string { return fmt.Sprint(r.Count(w, hi)) })
	}
	b.both("fill", words, func(r *leaf.Routines[W], w []W) string { r.Fill(w, hi); return "" })
	b.both("tie", words, func(r *leaf.Routines[W], w []W) string { r.Tie(w, lo, hi, words[2]); return "" })
}

func (b *bench[W]) finds(n int) {
	if n <= b.got.Lanes {
		return
	}
	for _, at := range []int{0, 1, n - 1, 1 + b.random.IntN(n-1)} {
		c, words := b.code(), b.words(n)
		slices.Sort(words)
		words[at] = 0
		decode(words, c.Negative, c.Flip, c.Offset)
		b.both("findDescent", words, func(r *leaf.Routines[W], w []W) string {
			return fmt.Sprint(r.FindDescent(w, c.Negative, c.Flip, c.Offset))
		})

		for i := range words {
			words[i] = W(i) << 4
		}
		words[at] = words[max(at-1, 0)] + 1
		b.both("findTie", words, func(r *leaf.Routines[W], w []W) string { return fmt.Sprint(r.FindTie(w, ^W(15))) })
	}
}

func (b *bench[W]) wholeVectors(n int) {
	if n == 0 || n%b.got.Lanes != 0 {
		return
	}
	words, other, drop := b.words(n), b.words(n), 20+b.random.Uint64N(12)
	b.both("remove", words, func(r *leaf.Routines[W], w []W) string {
		kept := r.Remove(w, w, words[n/2])
		clear(w[kept:])
		return fmt.Sprint(kept)
	})
	b.both("swapReversed", words, func(r *leaf.Routines[W], w []W) string {
		other := b.place(1, other)
		r.SwapReversed(w, other)
		return fmt.Sprint(other)
	})
	b.both("pack", words, func(r *leaf.Routines[W], w []W) string {
		packed := raw.Slice[uint64](b.place(1, raw.Slice[W](make([]uint64, n))))
		r.Pack(packed, w, slices.Min(w), drop, 20, 77)
		return fmt.Sprint(packed)
	})
}

func (b *bench[W]) marks(n int) {
	if n == 0 || n%64 != 0 {
		return
	}
	words, marks := b.words(n), make([]uint64, n/64)
	b.both("mark", words, func(r *leaf.Routines[W], w []W) string {
		clear(marks)
		r.Mark(marks, w, words[0], words[1]-words[0])
		return fmt.Sprint(marks)
	})
	b.both("sift", words, func(r *leaf.Routines[W], w []W) string {
		others, marked := b.place(1, words), leaf.CountMarks(marks)
		r.Sift(w, others, w, marks)
		clear(w[marked:])
		return fmt.Sprint(others[:n-marked])
	})
}

// By the zero-one principle, a network that sorts all words of 0 and 1 sorts all.
func TestTwinNetworksSortEveryInput(t *testing.T) {
	for n := range 15 {
		for pattern := range 1 << n {
			words := make([]uint8, n)
			for i := range words {
				words[i] = uint8(pattern >> i & 1)
			}
			if network(words, words, 0); !slices.IsSorted(words) {
				t.Fatalf("the network for %d words leaves %v", n, words)
			}
		}
	}
}

// The generator's allocator is free to pick registers that only AVX-512 has,
// and a CPU with AVX-512 would run them without complaint.
func TestAVX2NeedsNoAVX512(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`.*(AVX512|\b([XY](1[6-9]|[23]\d)|Z\d+|K\d)\b).*`).Find(source); found != nil {
		t.Errorf("avx2_amd64.s has %s", found)
	}
}
