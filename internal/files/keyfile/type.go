package keyfile

import (
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/internal/files/npy"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Type is a type of key that files can hold. The zero Type is unknown.
// Types can be compared, and sent between ranks.
type Type struct {
	kind npy.Kind
	size uint8
}

const (
	signed   = npy.Signed
	unsigned = npy.Unsigned
	float    = npy.Float
)

// Written is the type of numbers that no other holds. Their keys are their lines of text,
// which can be printed but not sorted.
var Written = Type{npy.Bytes, 1}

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
	return t.dtype().String()
}

func (t Type) dtype() npy.Dtype { return npy.Dtype{Kind: t.kind, Size: t.Size()} }

var half = npy.Dtype{Kind: float, Size: 2}

// heldAs returns the Type in which the numbers of an array are sorted.
func heldAs(d npy.Dtype) Type {
	switch {
	case d.Kind == npy.Bool:
		return TypeOf[uint8]()
	case d.IsTime():
		return TypeOf[int64]()
	case d == half:
		return TypeOf[float32]()
	default:
		return Type{d.Kind, uint8(d.Size)}
	}
}
