package network

// A comparator orders two rows of a network, the lesser words into the first.
type comparator [2]int

// oddEvenMergeSort returns Batcher's network for n rows, depth first, so that it
// works on few rows at a time.
func oddEvenMergeSort(n int) []comparator {
	var network []comparator
	// It is the network for a power of two, whose rows past n hold the greatest word
	// and never move.
	compare := func(a, b int) {
		if b < n {
			network = append(network, comparator{a, b})
		}
	}
	var merge func(first, end, stride int)
	merge = func(first, end, stride int) {
		if first+2*stride >= end {
			compare(first, first+stride)
			return
		}
		merge(first, end, 2*stride)
		merge(first+stride, end, 2*stride)
		for i := first + stride; i+stride < end; i += 2 * stride {
			compare(i, i+stride)
		}
	}
	var sort func(first, end int)
	sort = func(first, end int) {
		if middle := (first + end) / 2; middle > first {
			sort(first, middle)
			sort(middle, end)
			if middle < n {
				merge(first, end, 1)
			}
		}
	}
	sort(0, 2<<Log2(n-1))
	return network
}
