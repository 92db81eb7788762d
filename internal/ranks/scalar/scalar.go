// Package scalar finds the numbers that a type is made of, so that a reduction can
// treat a vector as so many numbers. No constraint can say "an array of any length".
package scalar

import (
	"fmt"
	"reflect"
)

// A Kind is one of the twelve kinds of numbers whose size is in their name.
type Kind = reflect.Kind

// Of returns the kind of the numbers in a T: a number, or an array or struct of numbers
// of one kind. If they are to be compared, they must not be complex.
func Of[T any](compared bool) (Kind, error) {
	t := reflect.TypeFor[T]()
	switch kind := kindOf(t); {
	case kind == reflect.Invalid:
		return kind, fmt.Errorf("a %v is not a number, nor an array or struct of numbers of one type", t)
	case compared && (kind == reflect.Complex64 || kind == reflect.Complex128):
		return kind, fmt.Errorf("a %v is complex, and so has no minimum or maximum", t)
	default:
		return kind, nil
	}
}

func kindOf(t reflect.Type) Kind {
	switch kind := t.Kind(); {
	case t.Size() == 0:
		return reflect.Invalid
	case kind == reflect.Array:
		return kindOf(t.Elem())
	case kind == reflect.Struct:
		first := kindOf(t.Field(0).Type)
		for i := 1; i < t.NumField(); i++ {
			if kindOf(t.Field(i).Type) != first {
				return reflect.Invalid
			}
		}
		return first
	case kind == reflect.Int:
		return ofSize(t, reflect.Int32, reflect.Int64)
	case kind == reflect.Uint || kind == reflect.Uintptr:
		return ofSize(t, reflect.Uint32, reflect.Uint64)
	case reflect.Int8 <= kind && kind <= reflect.Complex128:
		return kind
	default:
		return reflect.Invalid
	}
}

func ofSize(t reflect.Type, narrow, wide Kind) Kind {
	if t.Bits() == 32 {
		return narrow
	}
	return wide
}
