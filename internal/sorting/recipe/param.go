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

// A Trial tells the tuner where a stage or a parameter matters.
type Trial struct {
	Sorts Sorts
	// From and To are the lengths to time. A parameter without them is itself a length,
	// and is timed around the values that are tried.
	From, To int
	Factors  []float64 // the values of a parameter to try, as multiples of its default
	With     string    // the implementation that it belongs to, if any
	Threads  int       // 0 for one
}

// Sorts is a set of classes.
type Sorts int

// The sets that trials name. Keys of 8 and 16 bits are mostly counted, so only the last has them.
const (
	WideSorts     Sorts = iota // of 32 and 64 bits, with a payload or without
	KeySorts                   // those without
	CarryingSorts              // those with
	AllSorts
)

// Includes reports whether class is in s.
func (s Sorts) Includes(class Class) bool {
	wide := class.KeyBits >= 32
	switch s {
	case KeySorts:
		return wide && !class.Payload
	case CarryingSorts:
		return wide && class.Payload
	case WideSorts:
		return wide
	default:
		return true
	}
}
