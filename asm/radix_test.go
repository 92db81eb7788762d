package asm

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// digit returns one of each kind in turn. It leaves some words outside its range.
func (b *bench[W]) digit() *stage.Digit[W] {
	var d stage.Digit[W]
	buckets := 1 + b.random.IntN(1<<b.random.IntN(14))
	lo, hi := W(b.random.Uint64())/4, ^(W(b.random.Uint64()) / 4)
	d.Reset(lo, lo+(hi-lo)>>(b.random.IntN(2)*b.random.IntN(8*raw.Size[W]())), buckets)
	if code := b.code(); code.IsFloat() {
		from, to := code.Encode(floatBits[W](b.random.NormFloat64())), code.Encode(floatBits[W](b.random.NormFloat64()))
		if !d.ResetByValue(min(from, to), max(from, to), buckets, code) {
			b.Fatalf("no digit by value from %#x to %#x", from, to)
		}
	}
	if b.random.IntN(2) == 0 {
		return &d
	}
	knots := []stage.Knot{{}}
	for range b.random.IntN(b.got.MaxSegments) {
		if last := knots[len(knots)-1]; last.Cell+1 < d.Cells() {
			cell := last.Cell + 1 + b.random.Uint32N(d.Cells()-last.Cell)/4
			knots = append(knots, stage.Knot{Cell: cell, Below: last.Below + (1-last.Below)*b.random.Float64()/4})
		}
	}
	d.Bend(buckets, knots)
	return &d
}

func floatBits[W order.Word](x float64) W {
	if raw.Size[W]() == 4 {
		return W(math.Float32bits(float32(x)))
	}
	return W(math.Float64bits(x))
}

func (b *bench[W]) findDigits(n int) {
	d, words := b.digit(), b.words(n)
	// Random words seldom fall in a narrow range, and never on the edge of a bucket.
	for i := 0; i < n && d.Buckets() > 1; i += 2 {
		words[i] = d.Start(1+b.random.IntN(d.Buckets()-1)) - W(b.random.IntN(2))
	}
	got, twin, want := b.digits.Place(make([]uint16, n), b.where), make([]uint16, n), make([]uint16, n)
	for i, word := range words {
		want[i] = uint16(d.Of(word))
	}
	b.table.Digits(got, b.place(0, words), d)
	stage.NewTable[W](nil, target.Scalar, nil).Digits(twin, words, d)
	same(b.T, "digits", n, got, twin)
	same(b.T, "the twin's digits", n, twin, want)
}

// randomDigits returns n digits below buckets, between guard pages.
func (b *bench[W]) randomDigits(n, buckets int) []uint16 {
	digits := b.digits.Place(make([]uint16, n), b.where)
	for i := range digits {
		digits[i] = uint16(b.random.IntN(buckets))
	}
	return digits
}

func (b *bench[W]) scatter(n int) {
	buckets := 1 + b.random.IntN(100)
	words, payload, digits := b.words(n), b.words(n), b.randomDigits(n, buckets)
	starts := make([]int, buckets+1)
	for _, digit := range digits {
		starts[digit+1]++
	}
	for i := range buckets {
		starts[i+1] += starts[i]
	}
	b.both("scatter", make([]W, n), func(r *stage.Routines[W], dst []W) string {
		cursors := slices.Clone(starts)
		r.Scatter(dst, b.place(1, words), digits, cursors)
		return fmt.Sprint(cursors)
	})
	b.both("scatterPairs", make([]W, 2*n), func(r *stage.Routines[W], dst []W) string {
		cursors := slices.Clone(starts)
		r.ScatterPairs(raw.View[[2]W](dst), b.place(1, words), b.place(2, payload), digits, cursors)
		return fmt.Sprint(cursors)
	})
}

func (b *bench[W]) scatterBlocks(n int) {
	buckets, block := 1+b.random.IntN(7), (1+b.random.IntN(3))*stage.GroupBytes/raw.Size[W]()
	digits := b.randomDigits(n, buckets)
	b.both("scatterBlocks", b.words(n), func(r *stage.Routines[W], w []W) string {
		cursors := make([][2]uint32, buckets)
		for i := range cursors {
			cursors[i] = [2]uint32{uint32(i * block), uint32((i + 1) * block)}
		}
		labels, buffers := make([]uint16, n/block), b.place(1, make([]W, buckets*block))
		blocks := r.ScatterBlocks(w, labels, w, digits, buffers, cursors, block)
		return fmt.Sprint(labels[:blocks], cursors, string(raw.Bytes(buffers)))
	})
}

func emptyCursors(stride int) []uint32 {
	cursors := make([]uint32, stride)
	for column := range cursors {
		cursors[column] = uint32(stage.MaxHeight*stride + column)
	}
	return cursors
}

// scatterColumns has so few columns that most inputs spill.
func (b *bench[W]) scatterColumns(n int) {
	stride := 1 + b.random.IntN(40)
	words, digits := b.words(n), b.randomDigits(n, stride)
	b.both("scatterColumns", make([]W, stage.MaxHeight*stride+1), func(r *stage.Routines[W], cells []W) string {
		cursors, spill := emptyCursors(stride), b.place(2, make([]W, n))
		spilled := r.ScatterColumns(cells, b.place(1, words), digits, cursors, stride, spill, nil)
		cells[len(cells)-1] = 0 // it takes what is spilled, or not
		return fmt.Sprint(cursors, spilled, string(raw.Bytes(spill)))
	})
}

// columns fills columns to every height, over cells that hold rubbish.
func (b *bench[W]) columns(n int) {
	stride, tallest := (1+n%5)*b.got.Lanes, n%(stage.MaxHeight+1)
	cells, cursors, total := b.words(stage.MaxHeight*stride), emptyCursors(stride), 0
	for column := range cursors {
		height := b.random.IntN(tallest + 1)
		cursors[column] -= uint32(height * stride)
		total += height
	}
	check := func(what string, columns func(dst, cells []W, cursors []uint32, stride int, bias W), bias W) {
		got, want := b.place(0, make([]W, total+stage.MaxHeight)), make([]W, total)
		columns(got, b.place(1, cells), raw.Slice[uint32](b.place(2, raw.Slice[W](cursors))), stride, bias)
		b.twin.Columns(want, cells, cursors, stride, 0)
		same(b.T, what, total, got[:total], want)
	}
	check("columns", b.got.Columns, 0)
	if b.got.FloatColumns == nil {
		return
	}
	leastNormal, greatest := floatBits[W](0x1p-1022), floatBits[W](math.MaxFloat64)
	lo := W(b.random.Uint64()) / 2
	for i, word := range cells {
		cells[i] = lo + min(word/2, greatest-leastNormal)
	}
	check("floatColumns", b.got.FloatColumns, leastNormal-lo)
}
