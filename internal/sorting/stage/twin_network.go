package stage

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

const (
	networkBits  = 5
	networkWords = 1 << networkBits
)

// comparators[n] is Batcher's odd-even merge sort for n words.
var comparators = func() (networks [networkWords + 1][][2]uint8) {
	for n := range networks {
		for run := 1; run < n; run *= 2 {
			for stride := run; stride > 0; stride /= 2 {
				for start := stride % run; start < n; start += 2 * stride {
					for i := start; i < start+stride && i+stride < n; i++ {
						if j := i + stride; i/(2*run) == j/(2*run) {
							networks[n] = append(networks[n], [2]uint8{uint8(i), uint8(j)})
						}
					}
				}
			}
		}
	}
	return networks
}()

// network has no branch that depends on the words, which makes it several
// times as fast as an insertion sort.
func network[W order.Word](dst, src []W, flip W) {
	if 0 < len(src) && len(src) <= 8 {
		network8(dst, src, flip)
		return
	}
	var words [networkWords]W
	for i, w := range src {
		words[i] = w ^ flip
	}
	for _, c := range comparators[len(src)] {
		a, b := &words[c[0]%networkWords], &words[c[1]%networkWords]
		*a, *b = ordered(*a, *b)
	}
	for i, w := range words[:len(src)] {
		dst[i] = w ^ flip
	}
}

func ordered[W order.Word](a, b W) (lo, hi W) { return min(a, b), max(a, b) }

// network8 sorts up to eight words in registers. Not even their number is
// branched on: the words past the end are padding, and are stored at index 0
// before the least word is.
func network8[W order.Word](dst, src []W, flip W) {
	n := len(src)
	present := func(i int) int { return (i - n) >> (bits.UintSize - 1) }
	load := func(i int) W { return src[i&present(i)] ^ flip | ^W(present(i)) }
	store := func(i int, w W) { dst[i&present(i)] = w ^ flip }

	a, b := ordered(load(0), load(1))
	c, d := ordered(load(2), load(3))
	a, c = ordered(a, c)
	b, d = ordered(b, d)
	b, c = ordered(b, c)

	e, f := ordered(load(4), load(5))
	g, h := ordered(load(6), load(7))
	e, g = ordered(e, g)
	f, h = ordered(f, h)
	f, g = ordered(f, g)

	a, e = ordered(a, e)
	b, f = ordered(b, f)
	c, g = ordered(c, g)
	d, h = ordered(d, h)
	c, e = ordered(c, e)
	d, f = ordered(d, f)
	b, c = ordered(b, c)
	d, e = ordered(d, e)
	f, g = ordered(f, g)

	store(7, h)
	store(6, g)
	store(5, f)
	store(4, e)
	store(3, d)
	store(2, c)
	store(1, b)
	store(0, a)
}

func columns[W order.Word](dst, cells []W, cursors []uint32, stride int, _ W) {
	for column, cursor := range cursors {
		sorted := dst[:MaxHeight-cursor/uint32(stride)]
		for i := range sorted {
			sorted[i] = cells[(MaxHeight-1-i)*stride+column]
		}
		network(sorted, sorted, 0)
		dst = dst[len(sorted):]
	}
}

func merge[W order.Word](dst, a, b []W, negative, flip, offset W) (fromA, fromB int) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	for fromA+MergeVectors <= len(a) && fromB+MergeVectors <= len(b) {
		for range MergeVectors {
			x, y := code.Encode(a[fromA]), code.Encode(b[fromB])
			dst[fromA+fromB] = code.Decode(min(x, y))
			fromA += oneIf(x <= y)
			fromB += oneIf(x > y)
		}
	}
	return fromA, fromB
}
