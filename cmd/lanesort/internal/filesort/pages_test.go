package filesort

import (
	"testing"

	"github.com/lanesort/lanesort/internal/ranks"
)

func TestNoTwoRanksWriteToOnePage(t *testing.T) {
	const header = 128
	for _, lengths := range [][]int64{{0, 0}, {3, 2, 2}, {65_408, 1, 65_535}, {160_000, 0, 5, 240_000, 7}} {
		shares, offset := wholePages(lengths, header), int64(header)
		for rank, share := range shares {
			if share < 0 || rank > 0 && share > 0 && offset%pageBytes != 0 {
				t.Errorf("%v: rank %d writes %d bytes at byte %d", lengths, rank, share, offset)
			}
			offset += share
		}
		if ranks.Sum(shares) != ranks.Sum(lengths) {
			t.Errorf("%v became %v", lengths, shares)
		}
	}
}

func TestOutputOfSeveralPages(t *testing.T) {
	for _, n := range []int{pageBytes/8 + 1, 50_001} {
		checkSort(t, "in.bin", "out.npy", 5, keysWithTies[int64](n))
		checkSort(t, "in.npy", "out.bin", 3, keysWithTies[int16](n))
	}
}
