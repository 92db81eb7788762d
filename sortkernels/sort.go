package sortkernels

import (
	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/order"
	"github.com/lanesort/lanesort/internal/raw"
)

// Key is a number that can be sorted. Named types are included.
type Key interface {
	constraints.Integer | constraints.Float
}

// Sort sorts keys in ascending order, NaNs first and -0 before +0.
func Sort[K Key](keys []K) {
	if len(keys) > tinyKeys || !sortTiny(keys) {
		sortKeys(defaultPlan(), keys)
	}
}

// A SortFunc is [Sort] with options.
type SortFunc[K Key] func(keys []K)

// GetSortFunction returns a function that sorts as [Sort] does, but with the
// given options.
func GetSortFunction[K Key](opts ...Option) SortFunc[K] {
	if len(opts) == 0 {
		return Sort[K]
	}
	p := planFor(opts)
	return func(keys []K) { sortKeys(p, keys) }
}

// tinyKeys is the most keys for which finding a kernel may cost more than the sort.
const tinyKeys = 32

// sortTiny sorts by insertion if that takes only a few moves, and reports
// whether it finished.
func sortTiny[K Key](keys []K) bool {
	for i, moves := 1, 0; i < len(keys); i++ {
		key, j := keys[i], i
		for ; j > 0 && (key < keys[j-1] || order.IsFloat[K]() && tieBreak(key, keys[j-1])); j-- {
			keys[j] = keys[j-1]
		}
		if j < i {
			keys[j] = key
			if moves++; len(keys) > 5 && 2*moves > i-1 && i < len(keys)-1 {
				return false
			}
		}
	}
	return true
}

// tieBreak reports whether a goes before b though it is not less, as a zero or
// a NaN may.
func tieBreak[K Key](a, b K) bool {
	if b < a || a == b && a != 0 {
		return false
	}
	return order.WordOf(a) < order.WordOf(b)
}

func sortKeys[K Key](p *plan, keys []K) {
	switch raw.Size[K]() {
	case 1:
		sortNarrow(p, raw.Slice[uint8](keys), order.For[K, uint8]())
	case 2:
		sortNarrow(p, raw.Slice[uint16](keys), order.For[K, uint16]())
	case 4:
		sortWords(p, raw.Slice[uint32](keys), order.For[K, uint32]())
	default:
		sortWords(p, raw.Slice[uint64](keys), order.For[K, uint64]())
	}
}

func sortWords[W order.Word](p *plan, keys []W, code order.Code[W]) {
	sortByRule(p, p.rule(raw.Size[W](), false, len(keys)), keys, directed(p, code))
}

func directed[W order.Word](p *plan, code order.Code[W]) order.Code[W] {
	if p.descending {
		return code.Reversed()
	}
	return code
}

func sortByRule[W order.Word](p *plan, r *rule, keys []W, code order.Code[W]) {
	if len(keys) < 2 {
		return
	}
	kit := kitOf[W](r.kits)
	leaves := kit.leaves
	if len(keys) > r.networkKeys(leaves.MaxSmall()) {
		s := kit.sorter(r, p.maxScratch, p.threads, len(keys))
		s.sortKeys(keys, code)
		s.release()
		return
	}
	if code.IsIdentity() {
		if len(keys) <= tinyKeys || leaves.SortedPrefix(keys, code) < len(keys) {
			leaves.SortSmall(keys, keys)
		}
	} else if leaves.SortedPrefix(keys, code) < len(keys) {
		leaves.Encode(keys, keys, code)
		leaves.SortSmall(keys, keys)
		leaves.Decode(keys, code)
	}
}
