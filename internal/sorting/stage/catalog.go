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
	// target's others, which replace or add a few routines.
	Name    string
	Install func(*Routines[W])
}

// A Catalog lists the implementations that a build has. It is opaque outside the
// module.
type Catalog struct {
	words16 []Implementation[uint16]
	words32 []Implementation[uint32]
	words64 []Implementation[uint64]
}

// NewCatalog returns the catalog of the given implementations.
func NewCatalog(words16 []Implementation[uint16], words32 []Implementation[uint32], words64 []Implementation[uint64]) Catalog {
	return Catalog{words16, words32, words64}
}

// Implementations is the inverse of NewCatalog.
func Implementations(c Catalog) (words16 []Implementation[uint16], words32 []Implementation[uint32], words64 []Implementation[uint64]) {
	return c.words16, c.words32, c.words64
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

// Assemble returns a target's routines, with the chosen implementations where it has them. What
// it lacks comes from the targets that it falls back on, and last from the twins.
func Assemble[W order.Word](list []Implementation[W], t *target.Target, chosen []string) *Routines[W] {
	r := Twins[W]()
	for _, level := range t.Chain() {
		for _, i := range list {
			if i.Target == level && (i.Name == "" || slices.Contains(chosen, i.Name)) {
				i.Install(r)
			}
		}
	}
	return r
}
