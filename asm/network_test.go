package asm

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/testing/guard"
)

func (b *bench[W]) networks(n int) {
	for range 4 {
		b.network(n)
	}
}

// tallNetworks takes each height of a matrix in turn: full, one word beyond, and in between.
func (b *bench[W]) tallNetworks(turn int) {
	const rowStep, mostRows = 8, 256
	if full := turn * rowStep * b.got.Lanes; 0 < turn && turn <= mostRows/rowStep {
		for _, n := range []int{full, full + 1, full - b.random.IntN(rowStep*b.got.Lanes)} {
			b.network(n)
		}
	}
}

func (b *bench[W]) network(n int) {
	i, c := stage.NetworkIndex(n), b.code()
	if n == 0 || i >= len(b.got.Networks) {
		return
	}
	words := b.words(n)
	b.checkNetwork("network", b.got.Networks[i], words, c)
	b.checkNetwork("network's twin", b.twin.Networks[i], words, c)
	for j, word := range words {
		words[j] = W(min(max(uint64(word), stage.FloatMargin), math.MaxUint64-stage.FloatMargin))
	}
	b.checkNetwork("network of floats", b.got.FloatNetworks[i], words, c)
}

// checkNetwork has a network, if there is one, sort the keys of some words.
func (b *bench[W]) checkNetwork(what string, network stage.Network[W], words []W, c order.Code[W]) {
	if network == nil {
		return
	}
	n := len(words)
	keys, want := make([]W, n), slices.Sorted(slices.Values(words))
	b.twin.Decode(keys, words, c.Negative, c.Flip, c.Offset)
	b.twin.Decode(want, want, c.Negative, c.Flip, c.Offset)
	src, dst := b.place(0, keys), b.place(1, keys)
	network(dst, src, c.Negative, c.Flip, c.Offset)
	same(b.T, what, n, dst, want)
	same(b.T, what+"'s source", n, src, keys)
	network(src, src, c.Negative, c.Flip, c.Offset)
	same(b.T, what+" in place", n, src, want)
}

// sortSegments takes each limit on the lengths in turn, so that it reaches every height.
func (b *bench[W]) sortSegments(turn int) {
	offsets := []int{b.random.IntN(3)}
	for i := range stage.SegmentGroup * (1 + b.random.IntN(stage.MarkWords/stage.SegmentGroup)) {
		length := b.random.IntN(1 + turn%(stage.MaxSegmentWords+3))
		if b.random.IntN(50) == 0 {
			length = b.random.IntN(300)
		}
		offsets = append(offsets, offsets[i]+length)
	}
	c, words := b.code(), b.words(offsets[len(offsets)-1]+stage.MaxSegmentWords)
	keys := make([]W, len(words))
	b.twin.Decode(keys, words, c.Negative, c.Flip, c.Offset)
	for _, r := range []*stage.Routines[W]{b.got, b.twin} {
		dst, src := b.place(0, keys[offsets[0]:]), b.place(1, keys)
		long := r.SortSegments(dst, src, raw.Slice[int](b.long.Place(raw.Slice[uint64](offsets), b.where)), c.Negative, c.Flip, c.Offset)
		same(b.T, "the segments' source", len(keys), src, keys)
		for i, to := range offsets[1:] {
			want := slices.Sorted(slices.Values(words[offsets[i]:to]))
			if len(want) > stage.MaxSegmentWords {
				long ^= 1 << i
				continue
			}
			b.twin.Decode(want, want, c.Negative, c.Flip, c.Offset)
			same(b.T, "segment", len(want), dst[offsets[i]-offsets[0]:to-offsets[0]], want)
		}
		same(b.T, "wrong marks of long segments", len(keys), []uint64{long}, []uint64{0})
	}
}

func (b *bench[W]) rank(turn int) {
	n, c := 1+turn%stage.MaxRanked, order.CodeOf[W](order.Kind(b.random.IntN(int(order.Kinds))))
	if b.random.IntN(2) == 0 {
		c = c.Reversed()
	}
	keys, t := b.words(n), c.Ties()
	byKey := func(i, j int) int { return cmp.Compare(t.Tie(c.Encode(keys[i])), t.Tie(c.Encode(keys[j]))) }
	inOrder := slices.SortedStableFunc(slices.Values(positionsUpTo(n)), byKey)
	for _, r := range []*stage.Routines[W]{b.got, b.twin} {
		ranks := (*stage.Ranks)(raw.Slice[uint8](b.digits.Place(make([]uint16, stage.MaxRanked/2), b.where)))
		r.Rank(ranks, b.place(0, keys), t.Negative, t.Flip, t.Offset, t.Min, t.Max, t.Zero)
		got := make([]int, n)
		for i, rank := range ranks[:n] {
			got[rank] = i
		}
		same(b.T, "rank", n, got, inOrder)
		checkSortByRank(b, r.SortByRank32, b.short, keys, t, inOrder)
		checkSortByRank(b, r.SortByRank64, b.long, keys, t, inOrder)
	}
}

func checkSortByRank[W, P order.Word](b *bench[W], sort stage.SortByRank[W], region *guard.Region[P], keys []W, t order.Ties[W], inOrder []int) {
	n := len(keys)
	payload, wantKeys, wantPayload := make([]P, n), make([]W, n), make([]P, n)
	for place, i := range inOrder {
		payload[i] = P(b.random.Uint64())
		wantKeys[place], wantPayload[place] = keys[i], payload[i]
	}
	keys, payload = b.place(0, keys), region.Place(payload, b.where)
	sort(keys, raw.Slice[byte](payload), t.Negative, t.Flip, t.Offset, t.Min, t.Max, t.Zero)
	same(b.T, "sort by rank", n, keys, wantKeys)
	same(b.T, "payload of a sort by rank", n, payload, wantPayload)
}

func positionsUpTo(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}
