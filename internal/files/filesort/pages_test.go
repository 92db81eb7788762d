package filesort

import (
	"testing"

	"github.com/lanesort/lanesort/internal/ranks"
)

func TestNoTwoRanksWriteToOnePage(t *testing.T) {
	const header, keyBytes = 128, 8
	for _, lengths := range [][]int64{{0, 0}, {3, 2, 2}, {8176, 1, 8191}, {20_000, 0, 5, 30_000, 7}} {
		shares, offset := wholePages(lengths, header, keyBytes), int64(header)
		for rank, share := range shares {
			if share < 0 || rank > 0 && share > 0 && offset%pageBytes != 0 {
				t.Errorf("%v: rank %d writes %d keys at byte %d", lengths, rank, share, offset)
			}
			offset += share * keyBytes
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
