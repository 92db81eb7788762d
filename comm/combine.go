package comm

import (
	"cmp"
	"math"
	"reflect"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// A combiner sets each dst[i] from a[i] and b[i]; dst may be a or b.
type combiner[T any] func(dst, a, b []T)

// An arithmetic applies operations to memory that holds one kind of number.
type arithmetic interface {
	combine(op Op, dst, a, b []byte)
	// fillIdentity sets each number to the result of op on no numbers at all.
	fillIdentity(op Op, dst []byte)
}

var arithmetics = [...]arithmetic{
	reflect.Int8: reals[int8]{}, reflect.Int16: reals[int16]{}, reflect.Int32: reals[int32]{}, reflect.Int64: reals[int64]{},
	reflect.Uint8: reals[uint8]{}, reflect.Uint16: reals[uint16]{}, reflect.Uint32: reals[uint32]{}, reflect.Uint64: reals[uint64]{},
	reflect.Float32: reals[float32]{}, reflect.Float64: reals[float64]{},
	reflect.Complex64: unordered[complex64]{}, reflect.Complex128: unordered[complex128]{},
}

// A reduction is an operation on the numbers that a T is made of.
type reduction[T any] struct {
	op      Op
	numbers arithmetic
}

// beginReduction is beginOn for a collective that combines elements with op.
func beginReduction[T any](c *Comm, this call, op Op, problems ...error) (reduction[T], error) {
	if c.view().Lane() == wire.UserLane {
		this.Facts = []wire.Fact{{Own: "the operation is " + op.String(), First: op.String() + " on rank 0"}}
	}
	kind, err := scalar.Of[T](op == Min || op == Max)
	return reduction[T]{op, arithmetics[kind]}, beginOn[T](c, this, cmp.Or(problems...), op.check(), err)
}

// combine is a combiner.
func (r reduction[T]) combine(dst, a, b []T) {
	r.numbers.combine(r.op, raw.Bytes(dst), raw.Bytes(a[:len(dst)]), raw.Bytes(b[:len(dst)]))
}

func (r reduction[T]) fillIdentity(dst []T) { r.numbers.fillIdentity(r.op, raw.Bytes(dst)) }

// unordered is the arithmetic of Sum and Prod.
type unordered[T Number | constraints.Complex] struct{}

func (unordered[T]) combine(op Op, dstBytes, aBytes, bBytes []byte) {
	dst, a, b := raw.View[T](dstBytes), raw.View[T](aBytes), raw.View[T](bBytes)
	if op == Sum {
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
		return
	}
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func (unordered[T]) fillIdentity(op Op, dst []byte) {
	if op == Sum {
		clear(dst)
	} else {
		fill(raw.View[T](dst), 1)
	}
}

// reals adds Min and Max.
type reals[T Number] struct{ unordered[T] }

func (r reals[T]) combine(op Op, dstBytes, aBytes, bBytes []byte) {
	dst, a, b := raw.Slice[T](dstBytes), raw.Slice[T](aBytes), raw.Slice[T](bBytes)
	switch op {
	case Min:
		for i := range dst {
			dst[i] = min(a[i], b[i])
		}
	case Max:
		for i := range dst {
			dst[i] = max(a[i], b[i])
		}
	default:
		r.unordered.combine(op, dstBytes, aBytes, bBytes)
	}
}

func (r reals[T]) fillIdentity(op Op, dst []byte) {
	switch least, greatest := limits[T](); op {
	case Min:
		fill(raw.Slice[T](dst), greatest)
	case Max:
		fill(raw.Slice[T](dst), least)
	default:
		r.unordered.fillIdentity(op, dst)
	}
}

func fill[T any](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

// limits returns the least and the greatest value of T.
func limits[T Number]() (least, greatest T) {
	if isFloat := T(1)/2 != 0; isFloat {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	// Set bits until the next would overflow. One more then wraps round to the least.
	for 2*greatest+1 > greatest {
		greatest = 2*greatest + 1
	}
	return greatest + 1, greatest
}
