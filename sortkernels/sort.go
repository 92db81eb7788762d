package sortkernels

import (
	"math"
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// Key is a number that can be sorted. Named types are included.
type Key interface {
	constraints.Integer | constraints.Float
}

// Sort sorts keys in ascending order, NaNs first and -0 before +0.
func Sort[K Key](keys []K) {
	if len(keys) > tinyKeys {
		sortKeys(defaultPlan(), keys)
		return
	}
	if len(keys) > 4 && keys[0] > keys[1] && descents(keys) == 4 {
		slices.Reverse(keys)
	}
	// So few are sorted by insertion, right here, for as long as that takes few
	// moves and meets no NaN or pair of unlike zeros.
	float := order.IsFloat[K]()
	for i, moves := 1, 0; i < len(keys); i++ {
		key, j := keys[i], i
		if before := keys[i-1]; before <= key && (!float || key != 0 || inOrder(float64(before), float64(key))) {
			continue
		}
		for ; j > 0 && key < keys[j-1]; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
		moves += i - j
		slow := moves > i+1 && len(keys)-i > 6
		if slow || float && j > 0 && !inOrder(float64(keys[j-1]), float64(key)) {
			sortKeys(defaultPlan(), keys)
			return
		}
	}
}

// tinyKeys is the most keys for which finding a kernel may cost more than the sort.
const tinyKeys = 24

func inOrder(a, b float64) bool { return a < b || a == b && math.Float64bits(a) == math.Float64bits(b) }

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

func sortKeys[K Key](p *plan, keys []K) {
	switch raw.Size[K]() {
	case 1:
		driverOf[uint8]().sort(p, raw.Slice[uint8](keys), order.For[K, uint8]())
	case 2:
		driverOf[uint16]().sort(p, raw.Slice[uint16](keys), order.For[K, uint16]())
	case 4:
		sortWide[uint32](p, keys)
	default:
		sortWide[uint64](p, keys)
	}
}

func sortWide[W uint32 | uint64, K Key](p *plan, keys []K) {
	n, words, code := len(keys), raw.Slice[W](keys), order.For[K, W]()
	if short := &p.short[raw.Size[W]()/8]; 1 < n && n <= short.maxKeys && (n <= tinyKeys || descents(keys)%4 != 0) {
		raw.AnnounceWrite(keys)
		short.leaves.(*leaf.Set[W]).SortSmallKeys(words, directed(p, code))
		return
	}
	driverOf[W]().sort(p, words, code)
}

func sortByPlan[W order.Word](p *plan, keys []W, code order.Code[W]) {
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
	raw.AnnounceWrite(keys)
	kit := kitOf[W](r.kits)
	leaves := kit.leaves
	if len(keys) > r.networkKeys(leaves.MaxSmall()) {
		s := kit.sorter(r, p.maxScratch, p.threads, len(keys))
		s.sortKeys(keys, code)
		s.release()
		return
	}
	switch len(keys) {
	case leaves.SortedPrefix(keys, code):
	case leaves.SortedPrefix(keys, code.Reversed()):
		leaves.Reverse(keys)
	default:
		leaves.SortSmallKeys(keys, code)
	}
}

// descents counts those between five of the keys, without a branch on any one.
// It is 0 if they may be sorted, and 4 if they may be reversed.
func descents[K Key](keys []K) uint8 {
	step := uint(len(keys)-1) / 4
	a, b, c, d, e := keys[0], keys[step], keys[2*step], keys[3*step], keys[4*step]
	return bit(a > b) + bit(b > c) + bit(c > d) + bit(d > e)
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
