// Package words sorts keys that carry nothing.
//
// It works on words: keys encoded so that they compare as unsigned numbers. A
// sample of each piece picks the next pass over it, until a network can take it.
// Every kernel runs this code;
// they differ in their stages, and in whether they make radix passes.
package words

import (
	"math"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/sample"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A Method is a recipe, resolved into the stages for one word size. It never changes.
type Method[W order.Word] struct {
	recipe.Recipe
	Stages *stage.Table[W]

	narrower          Narrower
	networkKeys       int
	probedMinKeys     int // the least for which a probe can lead to a faster network
	narrowMinKeys     int
	prefixKeys        int  // the most that are sorted by their prefixes
	narrowNetworkKeys int  // those of the narrower method, or 0 if there is none
	columns           bool // whether columns finish a piece, or else buckets
	followQuantiles   bool
	sorters           *scratch.Pool[Sorter[W]]
}

// NewMethod returns the method of a recipe, given the table of its stages.
func NewMethod[W order.Word](r recipe.Recipe, stages *stage.Table[W], narrower Narrower) *Method[W] {
	m := &Method[W]{
		Recipe: r, Stages: stages, narrower: narrower,
		networkKeys:     min(r.Get(recipe.NetworkKeys), stages.MaxSmall()),
		columns:         r.Choice(recipe.Finish) == recipe.FinishColumns,
		followQuantiles: r.Choice(recipe.Digit) == recipe.DigitQuantile,
		sorters:         scratch.Global[scratch.Pool[Sorter[W]]](),
	}
	m.narrowMinKeys, m.narrowNetworkKeys = r.Get(recipe.NarrowMinKeys), narrower.networkKeys(raw.Size[W]())
	if raw.Size[W]() == 8 {
		m.prefixKeys = min(r.Get(recipe.PrefixMaxKeys), m.narrowNetworkKeys)
	}
	m.probedMinKeys = max(min(m.narrowMinKeys, heavyMinRows*stages.Lanes()), sample.ProbeSize)
	if stages.Lanes() == 1 {
		m.probedMinKeys = math.MaxInt // a twin's network is short, and has no faster form
	}
	return m
}

// Limits are what one sort may use.
type Limits struct {
	Threads    int
	MaxScratch int // in bytes, over all threads
}

// Sort sorts keys into the order of code.
func (m *Method[W]) Sort(keys []W, code order.Code[W], limits Limits) {
	n := len(keys)
	if n < sample.ProbeSize {
		m.Stages.SortSmall(keys, keys, code)
		return
	}
	if keys[0] == keys[n-1] && m.Stages.AllEqual(keys) {
		return
	}
	probe, run := sample.ProbeOf(keys, code), 0
	if probe.MayBeMonotonic {
		if run = m.takeRun(keys, code); run == n {
			return
		}
	}
	if isNearlySorted := probe.MayBeMonotonic && n >= minPresortedRows*m.Stages.Lanes(); n <= m.networkKeys && !isNearlySorted {
		m.sortByNetwork(keys, keys, code, anyWord[W](), probe)
		return
	}
	s := m.NewSorter(n, limits)
	s.sortKeys(keys, run, code)
	s.Release()
}
