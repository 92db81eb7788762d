package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/target"
)

// The implementations that the engine itself tells apart. The rest are routines
// in package asm.
const (
	FinishColumns = "columns"
	FinishBuckets = "buckets"
	DigitQuantile = "quantile"
)

// The stages that have more than one implementation.
var (
	Exchange = declareStage(Stage{
		Name: "exchange", Meaning: "How sorting networks order two vectors",
		Implementations: []Implementation{
			{Name: "minmax", Meaning: "a minimum and a maximum"},
			{Name: "ternlog", Meaning: "a minimum, and the other word by exclusive or", Targets: []*target.Target{target.AVX512}},
			{Name: "float", Meaning: "in columns and tall networks, those of floats, where the range allows", Targets: []*target.Target{target.AVX2, target.NEON}, WordBytes: []int{8}},
		},
		Trial: Trial{From: 1 << 6, To: 1 << 16},
	})
	Partition = declareStage(Stage{
		Name: "partition", Meaning: "How a partition into a spare writes its two sides",
		Implementations: []Implementation{
			{Name: "permute", Meaning: "one arranged vector to both"},
			{Name: "compress", Meaning: "each side's lanes straight to memory", Targets: []*target.Target{target.AVX512}, WordBytes: []int{4}},
		},
		Trial: Trial{From: 1 << 12, To: 1 << 16},
	})
	Finish = declareStage(Stage{
		Name: "finish", Meaning: "How a piece that fits in cache is sorted",
		Implementations: []Implementation{
			{Name: FinishColumns, Meaning: "one bucket to a column of a matrix, a vector of columns at a time", Targets: vectorTargets},
			{Name: FinishBuckets, Meaning: "longer buckets, one network each", Targets: []*target.Target{target.Scalar, target.AVX512, target.NEON}},
		},
		Trial: Trial{From: 1 << 10, To: 1 << 18},
	})
	ColumnScatter = declareStage(Stage{
		Name: "column_scatter", Meaning: "How keys are stored in their columns",
		Implementations: []Implementation{
			{Name: "plain", Meaning: "with no warning to the cache"},
			{Name: "prefetching", Meaning: "each place is asked for first", Targets: []*target.Target{target.AVX2, target.AVX512}, WordBytes: radixWordBytes},
		},
		Trial: Trial{From: 1 << 12, To: 1 << 18, With: FinishColumns},
	})
	Digit = declareStage(Stage{
		Name: "digit", Meaning: "How a radix pass cuts a long input into pieces",
		Implementations: []Implementation{
			{Name: DigitQuantile, Meaning: "finer where a sample is denser"},
			{Name: "linear", Meaning: "evenly; uneven keys are partitioned first"},
		},
		Trial: Trial{From: 1 << 16, To: 1 << 20},
	})
	TinySort = declareStage(Stage{
		Name: "tiny_sort", Meaning: "Where a network holds up to eight keys",
		Implementations: []Implementation{
			{Name: "registers", Meaning: "in general registers", Targets: goOrNEON},
			{Name: "vectors", Meaning: "in vectors, unless one holds them all", Targets: vectorTargets},
		},
		Trial: Trial{From: 4, To: 9},
	})
	BlockCopy = declareStage(Stage{
		Name: "block_copy", Meaning: "How a distribution moves its blocks",
		Implementations: []Implementation{
			{Name: "runtime", Meaning: "by Go's own copy", Targets: goOrNEON},
			{Name: "lookahead", Meaning: "the next block is asked for meanwhile", Targets: vectorTargets},
		},
		Trial: Trial{Sorts: KeySorts, From: 1 << 20, To: 1 << 22},
	})
)

// Where the model gives NEON's routine too little gain, the twin comes first, and the tuner
// can try both.
var (
	goOrNEON      = []*target.Target{target.Scalar, target.NEON}
	vectorTargets = []*target.Target{target.AVX2, target.AVX512, target.NEON}
)

// radixWordBytes are the sizes of the words whose radix passes are in assembly.
var radixWordBytes = []int{4, 8}

// A Stage is a step of a sort that can be done in several ways.
type Stage struct {
	Name, Meaning   string
	Implementations []Implementation // a target's first is its default, unless it prefers another
	Trial           Trial

	index int
}

// An Implementation is one way to do a stage. No two have the same name.
type Implementation struct {
	Name, Meaning string
	Targets       []*target.Target // that have it; none if all do
	WordBytes     []int            // that it serves; none if it serves all
}

// Stages lists every Stage.
var Stages []*Stage

// maxStages is to stages what maxParams is to parameters.
const maxStages = 8

func declareStage(s Stage) *Stage {
	s.index = len(Stages)
	Stages = append(Stages, &s)
	return &s
}

// Offered returns the names of the implementations that a target has for a class.
func (s *Stage) Offered(t *target.Target, class Class) []string {
	var names []string
	for _, i := range s.Implementations {
		if (len(i.Targets) == 0 || slices.Contains(i.Targets, t)) && (len(i.WordBytes) == 0 || slices.Contains(i.WordBytes, class.WordBytes())) {
			names = append(names, i.Name)
		}
	}
	return names
}

// Offers reports whether name is among those Offered.
func (s *Stage) Offers(name string, t *target.Target, class Class) bool {
	return slices.Contains(s.Offered(t, class), name)
}

// Check reports a name that no target has an implementation for.
func (s *Stage) Check(name string) error {
	var names []string
	for _, i := range s.Implementations {
		names = append(names, i.Name)
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("%s is %q: want %s", s.Name, name, strings.Join(names, ", "))
	}
	return nil
}

func (s *Stage) defaultFor(setting Setting) string {
	for _, p := range setting.Target.Prefers {
		if setting.meets(p) && s.Offers(p.Implementation, setting.Target, setting.Class) {
			return p.Implementation
		}
	}
	return s.Offered(setting.Target, setting.Class)[0]
}
