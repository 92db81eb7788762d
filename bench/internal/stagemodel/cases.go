package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/lanesort/lanesort/asm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// A heading describes a case.
type heading struct {
	Name    string
	Words   int  // that one call works on
	Default bool // whether sorts use the assembly without being tuned
	HasTwin bool
}

// A stageCase is one call of a routine, which can be repeated.
type stageCase struct {
	heading
	assembly, twin func()
}

const (
	// caseWords is long enough that a call is mostly its loop, and short enough to simulate.
	caseWords = 512
	// caseBuckets leaves ten words to a column, as sorts do.
	caseBuckets = 48
)

// casesHere returns the wanted cases for the instruction set that sorts use here.
func casesHere(wanted *regexp.Regexp) []stageCase {
	words16, words32, words64 := stage.Implementations(asm.Stages())
	here := engine.Here().Target
	all := slices.Concat(casesOf(words16, here), casesOf(words32, here), casesOf(words64, here))
	return slices.DeleteFunc(all, func(c stageCase) bool { return !wanted.MatchString(c.Name) })
}

// A caseList gathers the cases for words of one size.
type caseList[W order.Word] struct {
	cases           []stageCase
	implementations []stage.Implementation[W]
	target          *target.Target
	plain           *stage.Routines[W]

	src, sorted, dst, other []W // the last two have room to spare
	digits                  []uint16
	integers, floats        order.Code[W]
}

func casesOf[W order.Word](implementations []stage.Implementation[W], t *target.Target) []stageCase {
	l := caseList[W]{
		implementations: implementations, target: t, plain: stage.Assemble(implementations, t, nil),
		dst: make([]W, 4*caseWords), other: make([]W, 4*caseWords),
		integers: order.CodeOf[W](order.Signed), floats: order.CodeOf[W](order.Float),
	}
	if l.plain.Lanes == 1 {
		return nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range caseWords {
		l.src, l.digits = append(l.src, W(random.Uint64())), append(l.digits, uint16(random.IntN(caseBuckets)))
	}
	l.sorted = slices.Sorted(slices.Values(l.src))
	l.addNetworks()
	l.addPartitions()
	l.addCoded("integers", l.integers)
	l.addHalves("integers", l.integers)
	l.addScans()
	if raw.Size[W]() == 2 {
		return l.cases
	}
	l.addCoded("floats", l.floats)
	l.addHalves("floats", l.floats)
	l.addColumns()
	l.addSegments()
	l.addDigits()
	l.addScatters()
	l.addGathers()
	l.addRanks()
	l.addMarks()
	return l.cases
}

func (l *caseList[W]) median() W { return l.sorted[caseWords/2] }

func (l *caseList[W]) add(name string, call func(r *stage.Routines[W])) {
	l.addAs(name, "", caseWords, call)
}

// addAs adds a case for a routine that belongs to an implementation, if the target has that
// by name.
func (l *caseList[W]) addAs(name, implementation string, words int, call func(r *stage.Routines[W])) *stageCase {
	class := recipe.Class{KeyBits: 8 * raw.Size[W]()}
	defaults := recipe.Default(recipe.KernelFor(l.target, true), class, target.CPU{})
	choices := defaults.Choices()
	isNamed := slices.ContainsFunc(l.implementations, func(i stage.Implementation[W]) bool {
		return i.Target == l.target && i.Name != "" && i.Name == implementation
	})
	assembly, twin := stage.Assemble(l.implementations, l.target, []string{implementation}), stage.Twins[W]()
	l.cases = append(l.cases, stageCase{
		heading{fmt.Sprintf("%d-bit %s", class.KeyBits, name), words, !isNamed || slices.Contains(choices[:], implementation), true},
		func() { call(assembly) }, func() { call(twin) },
	})
	return &l.cases[len(l.cases)-1]
}
