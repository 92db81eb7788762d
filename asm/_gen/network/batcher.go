package network

import "slices"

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

// bitonicClean returns a network that sorts n rows, from the first on, that are bitonic. It
// halves them while it can, and sorts an odd number outright.
func bitonicClean(first, n int) (network []comparator) {
	if n == 1 {
		return nil
	}
	if n%2 == 1 {
		for _, c := range oddEvenMergeSort(n) {
			network = append(network, comparator{first + c[0], first + c[1]})
		}
		return network
	}
	half := n / 2
	for i := first; i < first+half; i++ {
		network = append(network, comparator{i, i + half})
	}
	return slices.Concat(network, bitonicClean(first, half), bitonicClean(first+half, half))
}

// bitonicMerge returns the network that merges the first FirstRun(n) rows with the rest. It is
// that for a power of two, whose rows past n hold the greatest word and never move.
func bitonicMerge(n int) (network []comparator) {
	half := FirstRun(n)
	for i := range half {
		network = append(network, comparator{i, 2*half - 1 - i})
	}
	network = slices.Concat(network, bitonicClean(0, half), bitonicClean(half, half))
	return slices.DeleteFunc(network, func(c comparator) bool { return c[1] >= n })
}
