package schedule

// places lists indexes into an array, with the contiguous runs among them
// picked out.
type places []segment

// A segment is n indexes: those listed, or else a run from start.
type segment struct {
	n, start int
	indexes  []int
}

func (s *segment) at(i int) int {
	if s.indexes == nil {
		return s.start + i
	}
	return s.indexes[i]
}

// minRun is the shortest run that a copy moves faster than a loop does.
const minRun = 16

// newPlaces may keep indexes.
func newPlaces(indexes []int) (p places) {
	listed := 0 // where the indexes not yet in p begin
	for start, end := 0, 1; start < len(indexes); start, end = end, end+1 {
		for end < len(indexes) && indexes[end] == indexes[end-1]+1 {
			end++
		}
		if end-start < min(minRun, len(indexes)) {
			continue
		}
		if listed < start {
			p = append(p, segment{n: start - listed, indexes: indexes[listed:start]})
		}
		p, listed = append(p, segment{n: end - start, start: indexes[start]}), end
	}
	if listed < len(indexes) {
		p = append(p, segment{n: len(indexes) - listed, indexes: indexes[listed:]})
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
		case seg.indexes == nil:
			copy(part, a.data[seg.start*a.levels:])
		case a.levels == 1:
			fetch(part, a.data, seg.indexes)
		default:
			for j, id := range seg.indexes {
				copy(part[j*a.levels:][:a.levels], a.data[id*a.levels:])
			}
		}
	}
}

//go:noinline
func fetch[T any](dst, src []T, indexes []int) {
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
		case seg.indexes == nil:
			m.run(a.data[seg.start*a.levels:][:len(part)], part)
		case a.levels == 1:
			m.at(a.data, part, seg.indexes)
		default:
			for j, id := range seg.indexes {
				m.run(a.data[id*a.levels:][:a.levels], part[j*a.levels:])
			}
		}
	}
}
