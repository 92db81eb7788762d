package sortkernels

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Select puts at keys[k] the key that [Sort] would put there, with none that
// sorts after it in front, and none that sorts before it behind. It takes O(n)
// time on average, and panics unless 0 <= k < len(keys).
func Select[K Key](keys []K, k int) {
	if k < 0 || k >= len(keys) {
		panic(fmt.Sprintf("sortkernels: Select of position %d among %d keys", k, len(keys)))
	}
	switch raw.Size[K]() {
	case 1:
		driverOf[uint8]().selectKey(defaultPlan(), raw.Slice[uint8](keys), k, order.For[K, uint8]())
	case 2:
		driverOf[uint16]().selectKey(defaultPlan(), raw.Slice[uint16](keys), k, order.For[K, uint16]())
	case 4:
		driverOf[uint32]().selectKey(defaultPlan(), raw.Slice[uint32](keys), k, order.For[K, uint32]())
	default:
		driverOf[uint64]().selectKey(defaultPlan(), raw.Slice[uint64](keys), k, order.For[K, uint64]())
	}
}

// PartialSort puts the k least keys, sorted as by [Sort], in keys[:k]. It
// panics unless 0 <= k <= len(keys).
func PartialSort[K Key](keys []K, k int) {
	if k < 0 || k > len(keys) {
		panic(fmt.Sprintf("sortkernels: PartialSort of %d among %d keys", k, len(keys)))
	}
	if 0 < k && k < len(keys) {
		Select(keys, k-1)
	}
	Sort(keys[:k])
}

// Partition moves the keys that [Sort] puts before pivot to the front, and
// returns their number. It does not keep their order.
func Partition[K Key](keys []K, pivot K) int {
	word := order.WordOf(pivot)
	switch raw.Size[K]() {
	case 1:
		return driverOf[uint8]().partition(raw.Slice[uint8](keys), uint8(word), order.For[K, uint8]())
	case 2:
		return driverOf[uint16]().partition(raw.Slice[uint16](keys), uint16(word), order.For[K, uint16]())
	case 4:
		return driverOf[uint32]().partition(raw.Slice[uint32](keys), uint32(word), order.For[K, uint32]())
	default:
		return driverOf[uint64]().partition(raw.Slice[uint64](keys), word, order.For[K, uint64]())
	}
}

func partitionKeys[W order.Word](keys []W, pivot W, code order.Code[W]) int {
	raw.AnnounceWrite(keys)
	r := defaultPlan().rule(raw.Size[W](), false, len(keys))
	s := kitOf[W](r.kits).sorter(r, 0, 1, 0)
	defer s.release()
	return s.leaves.Partition(keys, pivot, code, &s.partition)
}

// selectSortKeys is the size at which selection turns to sorting. It is no
// parameter, because it shapes the result.
const selectSortKeys = 128

// selectKey must leave the same arrangement on every kernel. So it reads
// nothing from the profile until it sorts.
func selectKey[W order.Word](p *plan, keys []W, k int, code order.Code[W]) {
	raw.AnnounceWrite(keys)
	r := p.rule(raw.Size[W](), false, len(keys))
	s := kitOf[W](r.kits).sorter(r, 0, 1, 0)
	defer s.release()
	partition := func(pivot W) int { return s.leaves.Partition(keys, pivot, code, &s.partition) }

	for passes := 2 * bits.Len(uint(len(keys))); len(keys) > selectSortKeys && passes > 0; passes-- {
		sample := s.sampler.draw(s.leaves, keys, code)
		pivot := sample.nearRank(float64(k) / float64(len(keys)))

		left := partition(pivot)
		if k < left {
			keys = keys[:left]
			continue
		}
		keys, k = keys[left:], k-left
		if i, _ := slices.BinarySearch(sample, pivot); left == 0 || i+1 < len(sample) && sample[i+1] == pivot {
			// The pivot's copies may be all that is left: take them out too.
			if pivot == ^W(0) {
				return
			}
			if left = partition(pivot + 1); k < left {
				return
			}
			keys, k = keys[left:], k-left
		}
	}
	sortByRule(p, p.rule(raw.Size[W](), false, len(keys)), keys, code)
}

// nearRank returns a word a little nearer the middle of s than the given
// fraction, so that the wanted key most likely lands in the smaller part, and
// near its end.
func (s sample[W]) nearRank(fraction float64) W {
	i, middle, margin := int(fraction*float64(len(s))), len(s)/2, 1+len(s)/32
	if i < middle {
		return s[min(i+margin, middle)]
	}
	return s[max(i-margin, middle)]
}
