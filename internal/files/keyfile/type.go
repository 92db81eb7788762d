package keyfile

import (
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Type is a type of key that files can hold. The zero Type is unknown.
// Types can be compared, and sent between ranks.
type Type struct {
	kind kind
	size uint8
}

// A kind is the letter by which NumPy knows a family of numbers.
type kind byte

const (
	signed   kind = 'i'
	unsigned kind = 'u'
	float    kind = 'f'
)

var kindNames = map[kind]string{signed: "int", unsigned: "uint", float: "float"}

// Types returns every known Type.
func Types() []Type {
	return []Type{
		{signed, 1}, {signed, 2}, {signed, 4}, {signed, 8},
		{unsigned, 1}, {unsigned, 2}, {unsigned, 4}, {unsigned, 8},
		{float, 4}, {float, 8},
	}
}

// TypeOf returns the Type of K.
func TypeOf[K order.Key]() Type {
	size := uint8(raw.Size[K]())
	switch {
	case order.IsFloat[K]():
		return Type{float, size}
	case order.IsSigned[K]():
		return Type{signed, size}
	default:
		return Type{unsigned, size}
	}
}

// ParseType returns the Type with the given Go name.
func ParseType(name string) (Type, error) {
	var names []string
	for _, t := range Types() {
		if t.String() == name {
			return t, nil
		}
		names = append(names, t.String())
	}
	return Type{}, fmt.Errorf("unknown type %q: want one of %s", name, strings.Join(names, ", "))
}

// Size returns the size of one key in bytes.
func (t Type) Size() int { return int(t.size) }

func (t Type) bits() int { return 8 * t.Size() }

func (t Type) known() bool { return t != Type{} }

func (t Type) String() string {
	if !t.known() {
		return "unknown"
	}
	return fmt.Sprint(kindNames[t.kind], t.bits())
}
