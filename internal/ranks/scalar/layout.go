package scalar

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"strings"
	"sync"
)

// A Layout is the numbers that a type is made of, in order. Names do not count, so a
// [3]float64 has the layout of a struct of three, and an int that of an int64 or an int32.
type Layout struct {
	Text   string // such as "int64", "[3]float64" or "{int32, [2]float32}"
	Digest uint64
}

// LayoutOf returns the layout of a T.
func LayoutOf[T any]() *Layout {
	t := reflect.TypeFor[T]()
	if kind := t.Kind(); kind <= reflect.Complex128 {
		return numberLayouts[kind]
	}
	if known, ok := layouts.Load(t); ok {
		return known.(*Layout)
	}
	l := newLayout(repeatOf(t).String())
	layouts.Store(t, l)
	return l
}

// layouts remembers each array's and struct's, since reading fields takes as long as a message.
var layouts sync.Map

var numberLayouts = func() (all [reflect.Complex128 + 1]*Layout) {
	for kind := range all {
		all[kind] = newLayout(reflect.Kind(kind).String())
	}
	for _, t := range []reflect.Type{reflect.TypeFor[int](), reflect.TypeFor[uint](), reflect.TypeFor[uintptr]()} {
		all[t.Kind()] = all[kindOf(t)]
	}
	return all
}()

func newLayout(text string) *Layout {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return &Layout{text, hash.Sum64()}
}

// A repeat is some copies of one element.
type repeat struct {
	count   int
	element string
}

func (r repeat) String() string {
	if r.count == 1 {
		return r.element
	}
	return fmt.Sprintf("[%d]%s", r.count, r.element)
}

func repeatOf(t reflect.Type) repeat {
	switch kind := t.Kind(); {
	case t.Size() == 0:
		return repeat{1, "{}"}
	case kind <= reflect.Complex128:
		return repeat{1, numberLayouts[kind].Text}
	case kind == reflect.Array:
		r := repeatOf(t.Elem())
		return repeat{t.Len() * r.count, r.element}
	case kind == reflect.Struct:
		return repeatOfFields(t)
	default:
		return repeat{1, kind.String()}
	}
}

func repeatOfFields(t reflect.Type) repeat {
	var runs []repeat
	for field := range t.Fields() {
		r := repeatOf(field.Type)
		if last := len(runs) - 1; last >= 0 && runs[last].element == r.element {
			runs[last].count += r.count
		} else {
			runs = append(runs, r)
		}
	}
	if len(runs) == 1 {
		return runs[0]
	}
	texts := make([]string, len(runs))
	for i, r := range runs {
		texts[i] = r.String()
	}
	return repeat{1, "{" + strings.Join(texts, ", ") + "}"}
}
