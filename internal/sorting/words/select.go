package words

import (
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/sample"
)

// Partition and Quickselect leave the same arrangement under every recipe. So they use
// only the partition that promises that, and read no parameter until they sort.

// Partition moves the keys that encode to less than pivot to the front, and returns
// their number.
func (m *Method[W]) Partition(keys []W, pivot W, code order.Code[W]) int {
	s := m.NewSorter(0, Limits{})
	defer s.Release()
	return m.Stages.Partition(keys, pivot, code, &s.partition)
}

// selectSortKeys is the size at which selection turns to sorting. It is no parameter,
// because it shapes the result.
const selectSortKeys = 128

// Quickselect partitions keys around position k, and returns the part that must still be
// sorted for the right key to be there.
func (m *Method[W]) Quickselect(keys []W, k int, code order.Code[W]) (unsorted []W) {
	s := m.NewSorter(0, Limits{})
	defer s.Release()
	// The samples shape the result, so they start from one seed, which no later sort may keep.
	s.sampler.Seed(0)
	defer s.sampler.Seed(rand.Uint64())
	partition := func(pivot W) int { return m.Stages.Partition(keys, pivot, code, &s.partition) }

	for passes := maxPasses(len(keys)); len(keys) > selectSortKeys && passes > 0; passes-- {
		drawn := s.sampler.Draw(m.Stages, keys, code)
		pivot := pivotNear(drawn, float64(k)/float64(len(keys)))

		left := partition(pivot)
		if k < left {
			keys = keys[:left]
			continue
		}
		keys, k = keys[left:], k-left
		if i, _ := slices.BinarySearch(drawn, pivot); left == 0 || i+1 < len(drawn) && drawn[i+1] == pivot {
			// The pivot's copies may be all that is left: take them out too.
			if pivot == ^W(0) {
				return nil
			}
			if left = partition(pivot + 1); k < left {
				return nil
			}
			keys, k = keys[left:], k-left
		}
	}
	return keys
}

// pivotNear returns a word a little nearer the middle of a sample than the given
// fraction, so that the wanted key most likely lands in the smaller part, and near
// its end.
func pivotNear[W order.Word](drawn sample.Sample[W], fraction float64) W {
	const marginDivisor = 32 // about the error of a quantile in the largest sample
	i, middle, margin := int(fraction*float64(len(drawn))), len(drawn)/2, 1+len(drawn)/marginDivisor
	if i < middle {
		return drawn[min(i+margin, middle)]
	}
	return drawn[max(i-margin, middle)]
}
