package schedule

import (
	"reflect"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
)

// A cargo is one field in a step. It takes one section of each message.
type cargo interface {
	// section returns where it lies in a link's message, after a section that ends at the given byte.
	section(after int, l *link) (start, end int)
	pack(section []byte, l *link)
	unpack(section []byte, l *link)
	copyRepeats(l *link)
	// These return the caller's memory if that can be the section itself, and otherwise nil.
	sendsInPlace(l *link) []byte
	receivesInPlace(l *link) []byte
	// unload lets go of the caller's memory.
	unload()
}

// A cargoOf is a field that is seen as elements of type T.
type cargoOf[T any] struct {
	op       comm.Op
	merger   merger[T]
	from, to array[T]
}

// load adds a field to a step, in a spare cargo if there is one.
func load[T any](st *step, f untyped, newMerger func(comm.Op) merger[T]) {
	c := takeSpare[T](st.schedule, st.op)
	if c == nil {
		c = &cargoOf[T]{op: st.op, merger: newMerger(st.op)}
	}
	width := f.size / raw.Size[T]()
	c.from = newArray(raw.View[T](f.Owned), f.Levels, width, f.OwnedOrder)
	c.to = newArray(raw.View[T](f.Wanted), f.Levels, width, f.WantedOrder)
	if st.op != gathering {
		c.from, c.to = c.to, c.from
	}
	st.cargoes = append(st.cargoes, c)
}

// loadNumbers loads a field as the numbers that its values are made of.
func loadNumbers(st *step, f untyped, kind scalar.Kind) {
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

func takeSpare[T any](s *Schedule, op comm.Op) *cargoOf[T] {
	for i, spare := range slices.Backward(s.spare) {
		if c, ok := spare.(*cargoOf[T]); ok && c.op == op {
			s.spare = slices.Delete(s.spare, i, i+1)
			return c
		}
	}
	return nil
}

func (c *cargoOf[T]) unload() { c.from, c.to = array[T]{}, array[T]{} }

func (c *cargoOf[T]) section(after int, l *link) (start, end int) {
	// A type's alignment divides its size, and none is greater than this.
	const maxAlignment = 8
	size := raw.Size[T]()
	alignment := min(size&-size, maxAlignment)
	start = (after + alignment - 1) &^ (alignment - 1)
	return start, start + l.count*c.from.perID*size
}

// pack also merges a scatter's repeats into the message. A gather sends none.
func (c *cargoOf[T]) pack(section []byte, l *link) {
	message := raw.View[T](section)
	c.from.pack(message, l.places)
	c.from.mergeRepeats(message, l.repeats, &c.merger)
}

func (c *cargoOf[T]) unpack(section []byte, l *link) {
	c.to.unpack(raw.View[T](section), l.places, &c.merger)
}

func (c *cargoOf[T]) copyRepeats(l *link) { c.to.copyRepeats(l.repeats) }

func (c *cargoOf[T]) sendsInPlace(l *link) []byte {
	if len(l.repeats) > 0 {
		return nil
	}
	return raw.Bytes(c.from.contiguous(l.places))
}

func (c *cargoOf[T]) receivesInPlace(l *link) []byte {
	if c.op != gathering { // a scatter writes nothing before its end
		return nil
	}
	return raw.Bytes(c.to.contiguous(l.places))
}
