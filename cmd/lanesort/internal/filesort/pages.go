package filesort

import "github.com/lanesort/lanesort/internal/ranks"

// pageBytes is the greatest page size in use, that of arm64 and POWER.
const pageBytes = 64 << 10

// wholePages moves the borders between the ranks' bytes up to those of the file's
// pages, and returns the new lengths. NFS writes pages back whole, so two hosts
// that wrote to one would undo each other.
func wholePages(lengths []int64, headingBytes int64) []int64 {
	shares, total := make([]int64, len(lengths)), ranks.Sum(lengths)
	var held, shared int64 // by the ranks so far
	for rank, length := range lengths {
		held += length
		pages := (headingBytes + held + pageBytes - 1) / pageBytes
		end := min(pages*pageBytes-headingBytes, total)
		shares[rank], shared = end-shared, end
	}
	return shares
}
