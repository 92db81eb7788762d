package plan

// An array is one side of a Field: some elements for each of some ids. A value is
// one element, or several if it is seen as the numbers that it is made of. In a
// message, the elements of an id are always together.
type array[T any] struct {
	data                  []T
	perID, width          int // the elements of an id, and of a value
	idStride, levelStride int
}

func newArray[T any](data []T, levels, width int, isByLevel bool) array[T] {
	a := array[T]{data: data, perID: levels * width, width: width, idStride: levels * width, levelStride: width}
	if isByLevel {
		a.idStride, a.levelStride = width, len(data)/levels
	}
	return a
}

// isLikeMessage reports whether the elements of an id are together.
func (a *array[T]) isLikeMessage() bool { return a.idStride == a.perID }

// column returns a slice in which element e of each id is at id*a.idStride.
func (a *array[T]) column(e int) []T { return a.data[e/a.width*a.levelStride+e%a.width:] }

// contiguous returns the elements at p if they lie as in a message, and otherwise nil.
func (a *array[T]) contiguous(p places) []T {
	if len(p) != 1 || !p[0].isRun() || !a.isLikeMessage() {
		return nil
	}
	return a.data[p[0].start*a.perID:][:p[0].n*a.perID]
}

// pack copies the elements at p to message.
func (a *array[T]) pack(message []T, p places) {
	for i := range p {
		seg := &p[i]
		part := message[:seg.n*a.perID]
		message = message[len(part):]
		switch {
		case seg.marks != nil:
			buffer := listBuffers.Get()
			a.pack(part, places{seg.listed(buffer)})
			listBuffers.Put(buffer)
		case !a.isLikeMessage():
			for e := range a.perID {
				column := a.column(e)
				for j := range seg.n {
					part[j*a.perID+e] = column[seg.at(j)*a.idStride]
				}
			}
		case seg.offsets == nil:
			copy(part, a.data[seg.start*a.perID:])
		case a.perID == 1:
			fetch(part, a.data[seg.start:], seg.offsets)
		default:
			for j := range seg.n {
				copy(part[j*a.perID:][:a.perID], a.data[seg.at(j)*a.perID:])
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

// unpack merges message into the elements at p.
func (a *array[T]) unpack(message []T, p places, m *merger[T]) {
	for i := range p {
		seg := &p[i]
		part := message[:seg.n*a.perID]
		message = message[len(part):]
		switch {
		case seg.marks != nil:
			buffer := listBuffers.Get()
			a.unpack(part, places{seg.listed(buffer)}, m)
			listBuffers.Put(buffer)
		case !a.isLikeMessage():
			for e := range a.perID {
				column := a.column(e)
				for j := range seg.n {
					m.one(&column[seg.at(j)*a.idStride], part[j*a.perID+e])
				}
			}
		case seg.offsets == nil:
			m.run(a.data[seg.start*a.perID:][:len(part)], part)
		case a.perID == 1:
			m.at(a.data[seg.start:], part, seg.offsets)
		default:
			for j := range seg.n {
				m.run(a.data[seg.at(j)*a.perID:][:a.perID], part[j*a.perID:])
			}
		}
	}
}

// mergeRepeats merges the elements at each repeat into a message that has been packed.
func (a *array[T]) mergeRepeats(message []T, repeats []repeat, m *merger[T]) {
	for e := 0; e < a.perID && len(repeats) > 0; e++ {
		column := a.column(e)
		for _, r := range repeats {
			m.one(&message[r.value*a.perID+e], column[r.place*a.idStride])
		}
	}
}

// copyRepeats fills each repeat from the first place that wanted its value.
func (a *array[T]) copyRepeats(repeats []repeat) {
	for e := 0; e < a.perID && len(repeats) > 0; e++ {
		column := a.column(e)
		for _, r := range repeats {
			column[r.place*a.idStride] = column[r.first*a.idStride]
		}
	}
}
