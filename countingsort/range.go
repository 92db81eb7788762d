package countingsort

import (
	"cmp"
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// MaxRange is the most values that are ever counted. A wider range goes to the general sort.
const MaxRange = 1 << 24

// An Option changes how a sort runs.
type Option func(*settings)

type settings struct {
	ranged bool
	lo, hi integer
}

// Range states that all keys lie from lo to hi, both included, and makes any
// other key an error. It is only a check: the sort finds the keys' own range.
func Range[T constraints.Integer](lo, hi T) Option {
	return func(s *settings) { *s = settings{true, integerOf(lo), integerOf(hi)} }
}

// An integer holds a value of any integer type, since a Range need not be of the
// keys' own.
type integer struct {
	sign int8 // -1 if negative, else 0
	bits uint64
}

func integerOf[T constraints.Integer](value T) integer {
	if value < 0 {
		return integer{-1, uint64(value)}
	}
	return integer{0, uint64(value)}
}

func (a integer) less(b integer) bool {
	return cmp.Or(cmp.Compare(a.sign, b.sign), cmp.Compare(a.bits, b.bits)) < 0
}

func (a integer) String() string {
	if a.sign < 0 {
		return fmt.Sprint(int64(a.bits))
	}
	return fmt.Sprint(a.bits)
}

// A span is the least and the greatest of some keys.
type span[K constraints.Integer] struct{ Lo, Hi K }

// offset returns how far above Lo a key is. That may not fit in K itself.
func (s span[K]) offset(key K) uint64 { return uint64(key) - uint64(s.Lo) }

func (s span[K]) union(other span[K]) span[K] {
	return span[K]{min(s.Lo, other.Lo), max(s.Hi, other.Hi)}
}

// localSpan returns the span of keys, which means nothing if there are none,
// and checks it against the options.
func localSpan[K constraints.Integer](keys []K, opts []Option) (s span[K], err error) {
	var given settings
	for _, opt := range opts {
		opt(&given)
	}
	if given.hi.less(given.lo) {
		return s, fmt.Errorf("countingsort: the range %v to %v is empty", given.lo, given.hi)
	}
	if len(keys) == 0 {
		return s, nil
	}
	s = spanOf(keys)
	for _, key := range []integer{integerOf(s.Lo), integerOf(s.Hi)} {
		if given.ranged && (key.less(given.lo) || given.hi.less(key)) {
			return s, fmt.Errorf("countingsort: key %v is outside the range %v to %v", key, given.lo, given.hi)
		}
	}
	return s, nil
}

func spanOf[K constraints.Integer](keys []K) span[K] {
	lo, hi := engine.Default().Bounds(engine.KeysOf(keys))
	return span[K]{order.KeyOf[K](lo), order.KeyOf[K](hi)}
}
