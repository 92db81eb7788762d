package workload

import (
	"slices"

	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/raw"
)

// Fingerprint is the same for any order of the same keys, and the sum of its
// parts' for keys in several parts. Other keys almost surely give another.
func Fingerprint[K order.Key](keys []K) uint64 {
	switch raw.Size[K]() {
	case 1:
		return fingerprint(raw.Slice[uint8](keys))
	case 2:
		return fingerprint(raw.Slice[uint16](keys))
	case 4:
		return fingerprint(raw.Slice[uint32](keys))
	default:
		return fingerprint(raw.Slice[uint64](keys))
	}
}

func fingerprint[W order.Word](words []W) (sum uint64) {
	for _, word := range words {
		x := (uint64(word) + 1) * 0x9e3779b97f4a7c15
		x = (x ^ x>>32) * 0xd6e8feb86659fd93
		sum += x ^ x>>32
	}
	return sum
}

// IsSortOf reports whether sorted is keys in order, without sorting them.
func IsSortOf[K order.Key](sorted, keys []K) bool {
	return slices.IsSorted(sorted) && Fingerprint(sorted) == Fingerprint(keys)
}
