package comm

import (
	"fmt"

	"golang.org/x/exp/constraints"
)

// Number is a type that every [Op] can combine.
type Number interface {
	constraints.Integer | constraints.Float
}

// An Op combines two numbers as Go does: integers wrap round, and the least or
// greatest of a NaN and anything is a NaN. Complex numbers have only a Sum and a
// Prod. An array or a struct of numbers of one type, such as a [3]float64, is
// combined number by number. Any other type is an error.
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
