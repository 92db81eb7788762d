package stage

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// networkWords is the most that a twin's network takes.
const networkWords = 32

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

func twinNetworks[W order.Word]() (networks [networkIndexes]Network[W]) {
	for i := range NetworkIndex(networkWords) + 1 {
		switch {
		case i <= NetworkIndex(2):
			networks[i] = network2[W]
		case i <= NetworkIndex(4):
			networks[i] = network4[W]
		case i <= NetworkIndex(8):
			networks[i] = network8[W]
		default:
			networks[i] = network[W]
		}
	}
	return networks
}

// network has no branch that depends on the keys, which makes it several
// times as fast as an insertion sort.
func network[W order.Word](dst, src []W, negative, flip, offset W) {
	var buffer [networkWords]W
	words := buffer[:len(src)]
	if isIdentity := negative|flip|offset == 0; isIdentity {
		copy(words, src)
		exchange(&buffer, comparators[len(src)])
		copy(dst, words)
		return
	}
	encode(words, src, negative, flip, offset)
	exchange(&buffer, comparators[len(src)])
	decode(dst, words, negative, flip, offset)
}

// exchange is apart so that it keeps its state in registers.
//
//go:noinline
func exchange[W order.Word](words *[networkWords]W, comparators [][2]uint8) {
	for i := range comparators {
		a, b := &words[comparators[i][0]%networkWords], &words[comparators[i][1]%networkWords]
		*a, *b = ordered(*a, *b)
	}
}

func ordered[W order.Word](a, b W) (lo, hi W) { return min(a, b), max(a, b) }

// network2 sorts one or two keys.
func network2[W order.Word](dst, src []W, negative, flip, offset W) {
	code, last := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}, len(src)-1
	a, b := src[0], src[last]
	if code.Encode(b) < code.Encode(a) {
		a, b = b, a
	}
	dst[0], dst[last] = a, b
}

// network4 sorts three or four keys in registers.
func network4[W order.Word](dst, src []W, negative, flip, offset W) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	a, b := ordered(code.Encode(src[0]), code.Encode(src[1]))
	b, c := ordered(b, code.Encode(src[2]))
	a, b = ordered(a, b)
	if len(src) == 4 {
		var d W
		c, d = ordered(c, code.Encode(src[3]))
		b, c = ordered(b, c)
		a, b = ordered(a, b)
		dst[3] = code.Decode(d)
	}
	dst[0], dst[1], dst[2] = code.Decode(a), code.Decode(b), code.Decode(c)
}

// network8 sorts up to eight keys in registers, with no branch on their number.
func network8[W order.Word](dst, src []W, negative, flip, offset W) {
	if code := (order.Code[W]{Negative: negative, Flip: flip, Offset: offset}); !code.OnlyFlips() {
		// The whole code would take the registers that the keys need.
		encode(dst, src, negative, flip, offset)
		network8(dst, dst[:len(src)], 0, 0, 0)
		decode(dst, dst[:len(src)], negative, flip, offset)
		return
	}
	// A key past the end is loaded as the greatest word. It is stored at index 0, before the least is.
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
		network(sorted, sorted, 0, 0, 0)
		dst = dst[len(sorted):]
	}
}

func sortSegments[W order.Word](dst, keys []W, offsets []int, negative, flip, offset W) (long uint64) {
	for i, end := range offsets[1:] {
		if segment := keys[offsets[i]:end]; len(segment) <= MaxSegmentWords {
			network(dst[offsets[i]-offsets[0]:], segment, negative, flip, offset)
		} else {
			long |= 1 << i
		}
	}
	return long
}

func merge[W order.Word](dst, a, b []W, negative, flip, offset W) (fromA, fromB int) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	for fromA+MergeVectors <= len(a) && fromB+MergeVectors <= len(b) {
		for range MergeVectors {
			x, y := code.Encode(a[fromA]), code.Encode(b[fromB])
			dst[fromA+fromB] = code.Decode(min(x, y))
			fromA += raw.OneIf[int](x <= y)
			fromB += raw.OneIf[int](x > y)
		}
	}
	return fromA, fromB
}
