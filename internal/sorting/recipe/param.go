package recipe

import "fmt"

// A Param is a threshold or a size that a profile can set.
type Param struct {
	Name     string // as in profiles
	Meaning  string
	Min, Max int
	Trial    Trial

	defaultFor func(Setting) int
	index      int
}

// Params lists every Param, those that others depend on first.
var Params []*Param

// maxParams is the room in a Recipe, which holds an array so that == works. Raise it as needed.
const maxParams = 32

func declareParam(p Param) *Param {
	p.index = len(Params)
	Params = append(Params, &p)
	return &p
}

// Check reports a value outside the limits.
func (p *Param) Check(value int) error {
	if value < p.Min || value > p.Max {
		return fmt.Errorf("%s is %d, outside %d to %d", p.Name, value, p.Min, p.Max)
	}
	return nil
}

// A Trial tells the tuner where a stage or a parameter matters. One with no
// sizes is not tuned.
type Trial struct {
	Sorts Sorts
	Sizes []int
	// Factors give the values of a parameter to try, as multiples of its default. A
	// parameter with none is a crossover: the least size at which some method is
	// used. Its two sides are timed at each size.
	Factors []float64
	With    string // the implementation that it belongs to, if any
	Threads int    // 0 for one
}

// Sorts is a set of classes.
type Sorts int

// The sets that trials name. Narrow keys are mostly counted, so they are in few.
const (
	WideSorts     Sorts = iota // of 32 and 64 bits, with a payload or without
	KeySorts                   // those without
	CarryingSorts              // those with
	NarrowSorts                // of 8 and 16 bits
)

// Includes reports whether class is in s.
func (s Sorts) Includes(class Class) bool {
	wide := class.KeyBits >= 32
	switch s {
	case KeySorts:
		return wide && !class.Payload
	case CarryingSorts:
		return wide && class.Payload
	case NarrowSorts:
		return !wide
	default:
		return wide
	}
}
