package comm

import (
	"fmt"
	"math"

	"golang.org/x/exp/constraints"
)

// Number is a type that an [Op] can combine.
type Number interface {
	constraints.Integer | constraints.Float
}

// An Op combines two numbers as Go does: integers wrap round, and the least or
// greatest of a NaN and anything is a NaN.
type Op int

// The operations of a reduction.
const (
	Sum Op = iota + 1
	Prod
	Min
	Max

	// Replace keeps the later of two numbers. It is only for a schedule's Scatter.
	Replace
)

func (op Op) String() string {
	if op < Sum || op > Replace {
		return fmt.Sprintf("Op(%d)", int(op))
	}
	return [...]string{Sum: "Sum", Prod: "Prod", Min: "Min", Max: "Max", Replace: "Replace"}[op]
}

func (op Op) check() error {
	if op < Sum || op > Max {
		return fmt.Errorf("%v is not Sum, Prod, Min or Max", op)
	}
	return nil
}

// A combiner sets each dst[i] from a[i] and b[i]; dst may be a or b.
type combiner[T any] func(dst, a, b []T)

func combinerOf[T Number](op Op) combiner[T] {
	return func(dst, a, b []T) {
		a, b = a[:len(dst)], b[:len(dst)]
		switch op {
		case Sum:
			for i := range dst {
				dst[i] = a[i] + b[i]
			}
		case Prod:
			for i := range dst {
				dst[i] = a[i] * b[i]
			}
		case Min:
			for i := range dst {
				dst[i] = min(a[i], b[i])
			}
		case Max:
			for i := range dst {
				dst[i] = max(a[i], b[i])
			}
		}
	}
}

// identity returns the result of op on no numbers at all.
func identity[T Number](op Op) T {
	least, greatest := limits[T]()
	return [...]T{Sum: 0, Prod: 1, Min: greatest, Max: least}[op]
}

func limits[T Number]() (least, greatest T) {
	if isFloat := T(1)/2 != 0; isFloat {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	for 2*greatest+1 > greatest {
		greatest = 2*greatest + 1
	}
	return greatest + 1, greatest
}
