package comm

// blocks is a slice cut into one piece for each rank.
type blocks[T any] struct {
	data   []T
	each   int   // the length of every piece, if starts is nil
	starts []int // where each piece starts, and the last one ends
}

func equalBlocks[T any](data []T, each int) blocks[T] { return blocks[T]{data: data, each: each} }

func countedBlocks[T any](data []T, counts []int) blocks[T] {
	starts := make([]int, len(counts)+1)
	for i, count := range counts {
		starts[i+1] = starts[i] + count
	}
	return blocks[T]{data: data, starts: starts}
}

// span returns the pieces of ranks lo to hi-1.
func (b blocks[T]) span(lo, hi int) []T {
	if b.starts == nil {
		return b.data[lo*b.each : hi*b.each]
	}
	return b.data[b.starts[lo]:b.starts[hi]]
}

func (b blocks[T]) of(rank int) []T { return b.span(rank, rank+1) }

func total(counts []int) int {
	sum := 0
	for _, count := range counts {
		sum += count
	}
	return sum
}
