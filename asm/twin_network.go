package asm

import (
	"github.com/lanesort/lanesort/internal/leaf"
	"github.com/lanesort/lanesort/internal/order"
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
func network[W order.Word](dst, src []W) {
	var words [networkWords]W
	copy(words[:], src)
	for _, c := range comparators[len(src)] {
		a, b := &words[c[0]%networkWords], &words[c[1]%networkWords]
		x, y := *a, *b
		least := min(x, y)
		*a, *b = least, x^y^least
	}
	copy(dst, words[:len(src)])
}

func merge[W order.Word](dst, a, b []W, negative, flip, offset W) (fromA, fromB int) {
	code := order.Code[W]{Negative: negative, Flip: flip, Offset: offset}
	for fromA+leaf.MergeVectors <= len(a) && fromB+leaf.MergeVectors <= len(b) {
		for range leaf.MergeVectors {
			x, y := code.Encode(a[fromA]), code.Encode(b[fromB])
			dst[fromA+fromB] = code.Decode(min(x, y))
			fromA += count(x <= y)
			fromB += count(x > y)
		}
	}
	return fromA, fromB
}
