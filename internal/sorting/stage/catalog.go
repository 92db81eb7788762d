package stage

import (
	"slices"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// An Implementation is some routines for one target.
type Implementation[W order.Word] struct {
	Target *target.Target
	// Name is that in package recipe. The implementation with none comes before the
	// target's others, which replace or add a few routines. The twins do the rest.
	Name    string
	Install func(*Routines[W])
}

// A Catalog lists the implementations that a build has. It is opaque outside the
// module.
type Catalog struct {
	words32 []Implementation[uint32]
	words64 []Implementation[uint64]
}

// NewCatalog returns the catalog of the given implementations.
func NewCatalog(words32 []Implementation[uint32], words64 []Implementation[uint64]) Catalog {
	return Catalog{words32, words64}
}

// Implementations is the inverse of NewCatalog.
func Implementations(c Catalog) (words32 []Implementation[uint32], words64 []Implementation[uint64]) {
	return c.words32, c.words64
}

// BestTarget returns the best target that is both in c and usable here.
func BestTarget(c Catalog) *target.Target {
	t := target.Best()
	inCatalog := func(i Implementation[uint64]) bool { return i.Target == t }
	for t.Fallback != nil && !slices.ContainsFunc(c.words64, inCatalog) {
		t = t.Fallback
	}
	return t
}

// Assemble returns a target's routines, with the chosen implementations where it
// has them. It returns nil if the list has none for the target.
func Assemble[W order.Word](list []Implementation[W], t *target.Target, chosen []string) *Routines[W] {
	var r *Routines[W]
	for _, i := range list {
		if i.Target == t && (i.Name == "" || slices.Contains(chosen, i.Name)) {
			if r == nil {
				r = Twins[W]()
			}
			i.Install(r)
		}
	}
	return r
}
