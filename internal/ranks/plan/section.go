package plan

import (
	"reflect"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
)

// A section is one field of a step, and its part of each message.
type section interface {
	// span returns where it lies in a link's message, after a section that ends at the given byte.
	span(after int, l *link) (start, end int)
	pack(part []byte, l *link)
	unpack(part []byte, l *link)
	copyRepeats(l *link)
	// These return the caller's memory if that can be the part itself, and otherwise nil.
	sendsInPlace(l *link) []byte
	receivesInPlace(l *link) []byte
	// unload lets go of the caller's memory.
	unload()
}

// A sectionOf is a field that is seen as elements of type T.
type sectionOf[T any] struct {
	op       comm.Op
	isGather bool
	merger   merger[T]
	from, to array[T]
}

// load adds a field to a step, in a spare section if there is one.
func load[T any](st *Step, f *untyped, newMerger func(comm.Op) merger[T]) {
	s := takeSpare[T](st.plan, st.op)
	if s == nil {
		s = &sectionOf[T]{op: st.op, merger: newMerger(st.op)}
	}
	s.isGather = st.isGather
	width := f.size / raw.Size[T]()
	s.from = newArray(raw.View[T](f.Owned), f.Levels, width, f.OwnedByLevel)
	s.to = newArray(raw.View[T](f.Wanted), f.Levels, width, f.WantedByLevel)
	if !st.isGather {
		s.from, s.to = s.to, s.from
	}
	st.sections = append(st.sections, s)
}

// loadNumbers loads a field as the numbers that its values are made of.
func loadNumbers(st *Step, f *untyped, kind scalar.Kind) {
	switch kind {
	case reflect.Int8:
		load(st, f, combining[int8])
	case reflect.Int16:
		load(st, f, combining[int16])
	case reflect.Int32:
		load(st, f, combining[int32])
	case reflect.Int64:
		load(st, f, combining[int64])
	case reflect.Uint8:
		load(st, f, combining[uint8])
	case reflect.Uint16:
		load(st, f, combining[uint16])
	case reflect.Uint32:
		load(st, f, combining[uint32])
	case reflect.Uint64:
		load(st, f, combining[uint64])
	case reflect.Float32:
		load(st, f, combining[float32])
	case reflect.Float64:
		load(st, f, combining[float64])
	case reflect.Complex64:
		load(st, f, arithmetic[complex64])
	default:
		load(st, f, arithmetic[complex128])
	}
}

func takeSpare[T any](p *Plan, op comm.Op) *sectionOf[T] {
	for i, spare := range slices.Backward(p.spare) {
		if s, ok := spare.(*sectionOf[T]); ok && s.op == op {
			p.spare = slices.Delete(p.spare, i, i+1)
			return s
		}
	}
	return nil
}

func (s *sectionOf[T]) unload() { s.from, s.to = array[T]{}, array[T]{} }

func (s *sectionOf[T]) span(after int, l *link) (start, end int) {
	// A type's alignment divides its size, and none is greater than this.
	const maxAlignment = 8
	size := raw.Size[T]()
	alignment := min(size&-size, maxAlignment)
	start = (after + alignment - 1) &^ (alignment - 1)
	return start, start + l.count*s.from.perID*size
}

// pack also merges a scatter's repeats into the message. A gather sends none.
func (s *sectionOf[T]) pack(part []byte, l *link) {
	message := raw.View[T](part)
	s.from.pack(message, l.places)
	s.from.mergeRepeats(message, l.repeats, &s.merger)
}

func (s *sectionOf[T]) unpack(part []byte, l *link) {
	s.to.unpack(raw.View[T](part), l.places, &s.merger)
}

func (s *sectionOf[T]) copyRepeats(l *link) { s.to.copyRepeats(l.repeats) }

func (s *sectionOf[T]) sendsInPlace(l *link) []byte {
	if len(l.repeats) > 0 {
		return nil
	}
	return raw.Bytes(s.from.contiguous(l.places))
}

func (s *sectionOf[T]) receivesInPlace(l *link) []byte {
	if !s.isGather { // a scatter writes nothing before its end
		return nil
	}
	return raw.Bytes(s.to.contiguous(l.places))
}
