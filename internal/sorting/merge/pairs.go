package merge

import (
	"cmp"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Run is keys in the order of a stable sort, and what they carry.
type Run[K order.Key, I any] struct {
	Keys []K
	Idx  []I
}

func (r Run[K, I]) from(i int) Run[K, I] { return Run[K, I]{r.Keys[i:], r.Idx[i:]} }

// scatter moves the first pairs of src to the given places in r.
func (r Run[K, I]) scatter(src Run[K, I], places []int) {
	keys, idx, srcKeys, srcIdx := r.Keys, r.Idx[:len(r.Keys)], src.Keys[:len(places)], src.Idx[:len(places)]
	for i, place := range places {
		keys[place], idx[place] = srcKeys[i], srcIdx[i]
	}
}

// blockPairs are placed at a time, and then moved while they are still in cache.
const blockPairs = 256

// Pairs merges a and b into dst, and takes ties from a first. One of them may be the end of dst.
func Pairs[K order.Key, I any](dst, a, b Run[K, I], descending bool) {
	var placesA, placesB [blockPairs]int
	for len(a.Keys) > 0 && len(b.Keys) > 0 {
		fromA, fromB := place(placesA[:], placesB[:], a.Keys[:min(len(a.Keys), blockPairs)], b.Keys[:min(len(b.Keys), blockPairs)], descending)
		// The run that lies in dst goes first, or the other would overwrite it.
		if raw.Overlap(dst.Keys, a.Keys) {
			dst.scatter(a, placesA[:fromA])
			dst.scatter(b, placesB[:fromB])
		} else {
			dst.scatter(b, placesB[:fromB])
			dst.scatter(a, placesA[:fromA])
		}
		dst, a, b = dst.from(fromA+fromB), a.from(fromA), b.from(fromB)
	}
	if len(a.Keys) == 0 {
		a = b
	}
	raw.Move(dst.Keys, a.Keys)
	raw.Move(dst.Idx, a.Idx)
}

// place writes where the keys of a and b go in their merge, until one of them runs out.
// It returns how many of each it has placed.
//
// Both heads get the next place, and the one that loses gets a later one in its turn. A
// branch on the winner would be a coin toss.
func place[K order.Key](placesA, placesB []int, a, b []K, descending bool) (i, j int) {
	placesA, placesB = placesA[:len(a)], placesB[:len(b)]
	for uint(i) < uint(len(a)) && uint(j) < uint(len(b)) {
		placesA[i], placesB[j] = i+j, i+j
		first, second := a[i], b[j]
		if descending {
			first, second = second, first
		}
		takesB := raw.OneIf[int](cmp.Less(second, first))
		if mayBeSubnormal := order.IsFloat[K]() && first == 0 && second == 0; mayBeSubnormal {
			takesB = raw.OneIf[int](order.Compare(second, first) < 0)
		}
		i, j = i+(takesB^1), j+takesB
	}
	return i, j
}
