package schedule

import "math"

// places lists indexes into an array, with the contiguous runs among them
// picked out.
type places []segment

// A segment is n indexes from start on: a run, or else those at the listed offsets.
type segment struct {
	n, start int
	offsets  []uint32 // half of what a step reads would otherwise be indexes
}

func (s *segment) at(i int) int {
	if s.offsets == nil {
		return s.start + i
	}
	return s.start + int(s.offsets[i])
}

// minRun is the shortest run that a copy moves faster than a loop does.
const minRun = 16

func newPlaces(indexes []int) (p places) {
	listed, least := 0, min(minRun, len(indexes)) // the indexes before listed are in p
	for start := 0; start+least <= len(indexes) && start < len(indexes); {
		// Testing the far end first spares scattered indexes an unpredictable branch.
		if indexes[start+least-1] != indexes[start]+least-1 {
			start++
			continue
		}
		end := start + 1
		for end < len(indexes) && indexes[end] == indexes[end-1]+1 {
			end++
		}
		if end-start >= least {
			p, listed = append(p.appendList(indexes[listed:start]), segment{n: end - start, start: indexes[start]}), end
		}
		start = end
	}
	return p.appendList(indexes[listed:])
}

// appendList appends one segment for each stretch of indexes that differ only in
// their low 32 bits.
func (p places) appendList(indexes []int) places {
	offsets := make([]uint32, len(indexes))
	for len(indexes) > 0 {
		start, n := indexes[0]-int(uint32(indexes[0])), 0
		for ; n < len(indexes) && uint64(indexes[n]-start) <= math.MaxUint32; n++ {
			offsets[n] = uint32(indexes[n])
		}
		p, indexes, offsets = append(p, segment{n, start, offsets[:n]}), indexes[n:], offsets[n:]
	}
	return p
}

// An array is one side of a Field: some values for each of some ids. In a
// message, the values of an id are always together.
type array[T any] struct {
	data                  []T
	levels                int
	idStride, levelStride int
}

func newArray[T any](data []T, levels int, order Order) array[T] {
	if order == ByLevel && levels > 1 {
		return array[T]{data, levels, 1, len(data) / levels}
	}
	return array[T]{data, levels, levels, 1}
}

func (a array[T]) value(id, level int) *T { return &a.data[id*a.idStride+level*a.levelStride] }

// contiguous returns the values of n ids from start on, if they lie as in a message.
func (a array[T]) contiguous(start, n int) ([]T, bool) {
	if a.idStride != a.levels {
		return nil, false
	}
	return a.data[start*a.levels:][:n*a.levels], true
}

// pack copies the values at p to the front of message.
func (a array[T]) pack(message []T, p places) {
	for i := range p {
		seg := &p[i]
		part := message[:seg.n*a.levels]
		message = message[len(part):]
		switch {
		case a.idStride != a.levels:
			for level := range a.levels {
				for j := range seg.n {
					part[j*a.levels+level] = *a.value(seg.at(j), level)
				}
			}
		case seg.offsets == nil:
			copy(part, a.data[seg.start*a.levels:])
		case a.levels == 1:
			fetch(part, a.data[seg.start:], seg.offsets)
		default:
			for j := range seg.n {
				copy(part[j*a.levels:][:a.levels], a.data[seg.at(j)*a.levels:])
			}
		}
	}
}

//go:noinline
func fetch[T any](dst, src []T, indexes []uint32) {
	dst = dst[:len(indexes)]
	for i, index := range indexes {
		dst[i] = src[index]
	}
}

// unpack merges the front of message into the values at p.
func (a array[T]) unpack(message []T, p places, m *merger[T]) {
	for i := range p {
		seg := &p[i]
		part := message[:seg.n*a.levels]
		message = message[len(part):]
		switch {
		case a.idStride != a.levels:
			for level := range a.levels {
				for j := range seg.n {
					m.one(a.value(seg.at(j), level), part[j*a.levels+level])
				}
			}
		case seg.offsets == nil:
			m.run(a.data[seg.start*a.levels:][:len(part)], part)
		case a.levels == 1:
			m.at(a.data[seg.start:], part, seg.offsets)
		default:
			for j := range seg.n {
				m.run(a.data[seg.at(j)*a.levels:][:a.levels], part[j*a.levels:])
			}
		}
	}
}
