package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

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
	words32, words64 := stage.Implementations(asm.Stages())
	all := slices.Concat(casesOf(words32, engine.Here().Target), casesOf(words64, engine.Here().Target))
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
	if l.plain == nil {
		return nil
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range caseWords {
		l.src, l.digits = append(l.src, W(random.Uint64())), append(l.digits, uint16(random.IntN(caseBuckets)))
	}
	l.sorted = slices.Sorted(slices.Values(l.src))
	l.addNetworks()
	l.addColumns()
	l.addPartitions()
	l.addCoded("integers", l.integers)
	l.addCoded("floats", l.floats)
	l.addDigits()
	l.addScatters()
	l.addGathers()
	l.addScans()
	return l.cases
}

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

// addNetworks takes sizes that fill a network, and some that leave it nearly half empty.
func (l *caseList[W]) addNetworks() {
	longestTwin := 1 << len(stage.Twins[W]().Networks)
	for _, n := range []int{8, 9, 16, 17, 32, l.plain.Lanes << len(l.plain.Networks)} {
		if n <= l.plain.Lanes {
			continue // a narrower target serves it
		}
		implementation := ""
		if n <= 8 {
			implementation = "vectors"
		}
		l.addAs(fmt.Sprintf("network of %d", n), implementation, n, func(r *stage.Routines[W]) {
			r.Networks[bits.Len(uint(n-1))-bits.Len(uint(r.Lanes))](l.dst[:n], l.src[:n], 0)
		}).HasTwin = n <= longestTwin
	}
}

func emptyColumns() (cursors []uint32) {
	for column := range caseBuckets {
		cursors = append(cursors, uint32(stage.MaxHeight*caseBuckets+column))
	}
	return cursors
}

func (l *caseList[W]) addColumns() {
	cells, cursors := make([]W, stage.MaxHeight*caseBuckets+1), emptyColumns()
	stage.Twins[W]().ScatterColumns(cells, l.src, l.digits, cursors, caseBuckets, l.other, nil)
	for i := range cells {
		cells[i] = cells[i]>>3 | ^W(0)>>2 + 1 // the bits of a positive, normal float
	}
	l.add("columns", func(r *stage.Routines[W]) { r.Columns(l.dst, cells, cursors, caseBuckets, 0) })
	if stage.Assemble(l.implementations, l.target, []string{"float"}).FloatColumns == nil {
		return
	}
	l.addAs("columns, as floats", "float", caseWords, func(r *stage.Routines[W]) {
		columns := r.FloatColumns
		if columns == nil {
			columns = r.Columns
		}
		columns(l.dst, cells, cursors, caseBuckets, 0)
	})
}

func unpausedState() *stage.PartitionState {
	return &stage.PartitionState{stage.StateGroups: math.MaxUint32}
}

func (l *caseList[W]) addPartitions() {
	// In place, the first three groups are copied aside. A longer input dilutes that.
	keys, state, pivot := slices.Repeat(l.src, 4), unpausedState(), l.sorted[caseWords/2]
	l.addAs("partition", "", len(keys), func(r *stage.Routines[W]) { r.Partition(keys, pivot, state) })
	l.add("partition into a spare", func(r *stage.Routines[W]) { r.PartitionInto(l.dst[:caseWords], l.src, pivot) })
}

// addCoded adds the routines that take a code.
func (l *caseList[W]) addCoded(kind string, c order.Code[W]) {
	keys, state, pivot := slices.Repeat(l.src, 4), unpausedState(), l.sorted[caseWords/2]
	l.addAs("partition of "+kind, "", len(keys), func(r *stage.Routines[W]) {
		r.PartitionCoded(keys, pivot, c.Negative, c.Flip, c.Offset, state)
	})
	inOrder := func(words []W) []W {
		keys := slices.Sorted(slices.Values(words))
		stage.Twins[W]().Decode(keys, c.Negative, c.Flip, c.Offset)
		return keys
	}
	// Both runs go on in the greatest key, so that every routine merges about all of src.
	padded := func(words []W) []W {
		return inOrder(slices.Concat(words, slices.Repeat([]W{^W(0)}, stage.MergeVectors*l.plain.Lanes)))
	}
	a, b, all := padded(l.src[:caseWords/2]), padded(l.src[caseWords/2:]), inOrder(l.src)
	l.add("merge of "+kind, func(r *stage.Routines[W]) {
		n := caseWords/2 + stage.MergeVectors*r.Lanes - 1
		r.Merge(l.dst, a[:n], b[:n], c.Negative, c.Flip, c.Offset)
	})
	l.add("encode "+kind, func(r *stage.Routines[W]) { r.Encode(l.dst, l.src, c.Negative, c.Flip, c.Offset) })
	l.add("decode "+kind, func(r *stage.Routines[W]) { r.Decode(l.dst[:caseWords], c.Negative, c.Flip, c.Offset) })
	l.add("find a descent in "+kind, func(r *stage.Routines[W]) { r.FindDescent(all, c.Negative, c.Flip, c.Offset) })
}

func (l *caseList[W]) addDigits() {
	one, digits := W(math.Float64bits(1)), make([]uint16, caseWords)
	if raw.Size[W]() == 4 {
		one = W(math.Float32bits(1))
	}
	for _, name := range []string{"linear digits", "quantile digits", "linear digits by value", "quantile digits by value"} {
		var d stage.Digit[W]
		d.Reset(l.sorted[1], l.sorted[caseWords-2], caseBuckets)
		if strings.HasSuffix(name, "by value") {
			d.ResetByValue(l.floats.Encode(0), l.floats.Encode(one), caseBuckets, l.floats)
		}
		if strings.HasPrefix(name, "quantile") {
			d.Bend(caseBuckets, []stage.Knot{{}, {Cell: d.Cells() / 4, Below: 0.5}})
		}
		l.add(name, func(r *stage.Routines[W]) { r.Digits(digits, l.src, &d) })
	}
}

// addScatters includes the resetting of their cursors, which costs both sides the same.
func (l *caseList[W]) addScatters() {
	const bucketRoom = 32
	starts, cursors := make([]int, caseBuckets), make([]int, caseBuckets)
	for i := range starts {
		starts[i] = i * bucketRoom
	}
	l.add("scatter", func(r *stage.Routines[W]) {
		copy(cursors, starts)
		r.Scatter(l.dst, l.src, l.digits, cursors)
	})
	pairs := make([][2]W, caseBuckets*bucketRoom)
	l.add("scatter pairs", func(r *stage.Routines[W]) {
		copy(cursors, starts)
		r.ScatterPairs(pairs, l.src, l.sorted, l.digits, cursors)
	})
	empty, columns := emptyColumns(), emptyColumns()
	l.add("scatter to columns", func(r *stage.Routines[W]) {
		copy(columns, empty)
		r.ScatterColumns(l.dst, l.src, l.digits, columns, caseBuckets, l.other, l.sorted)
	})

	// The buffers start at every level, as they are in the course of a long pass.
	block := 8 * stage.GroupBytes / raw.Size[W]()
	levels, buffered := make([][2]uint32, caseBuckets), make([][2]uint32, caseBuckets)
	for i := range levels {
		levels[i] = [2]uint32{uint32(i*block + i*block/caseBuckets), uint32((i + 1) * block)}
	}
	buffers, labels := make([]W, caseBuckets*block), make([]uint16, caseBuckets)
	l.add("scatter to blocks", func(r *stage.Routines[W]) {
		copy(buffered, levels)
		r.ScatterBlocks(l.dst, labels, l.src, l.digits, buffers, buffered, block)
	})
	l.addAs("copy a block", "lookahead", block, func(r *stage.Routines[W]) { r.CopyBlock(l.dst[:block], l.other[:block], buffers) })
}

func (l *caseList[W]) addGathers() {
	const positionBits, mask = 9, caseWords - 1
	short, long, pairs := make([]uint32, caseWords), make([]uint64, caseWords), make([][2]W, caseWords)
	for i, word := range l.src {
		short[i], long[i] = uint32(word), uint64(word)
	}
	l.add("gather by 32 bits", func(r *stage.Routines[W]) { r.Gather32(l.dst, l.src, short, mask) })
	l.add("gather by 64 bits", func(r *stage.Routines[W]) { r.Gather64(l.dst, l.src, long, mask) })
	l.add("gather pairs by 32 bits", func(r *stage.Routines[W]) { r.GatherPairs32(l.dst, l.other, pairs, short, mask) })
	l.add("gather pairs by 64 bits", func(r *stage.Routines[W]) { r.GatherPairs64(l.dst, l.other, pairs, long, mask) })
	l.add("unzip", func(r *stage.Routines[W]) { r.Unzip(l.dst, l.other, pairs) })

	packed32, packed64, drop := slices.Clone(short), slices.Clone(long), uint64(8*raw.Size[W]()-32+positionBits)
	l.add("pack into 32 bits", func(r *stage.Routines[W]) { r.Pack32(packed32, l.src, 0, drop, positionBits, 0) })
	l.add("pack into 64 bits", func(r *stage.Routines[W]) { r.Pack64(packed64, l.src, 0, drop, positionBits, 0) })
	if raw.Size[W]() == 4 {
		keys, words := make([]uint16, caseWords), make([]W, caseWords)
		l.add("widen", func(r *stage.Routines[W]) { r.Widen(words, keys, 1) })
		l.add("narrow", func(r *stage.Routines[W]) { r.Narrow(keys, words, 1) })
	}
}

func (l *caseList[W]) addScans() {
	words, others, middle, marks := l.dst[:caseWords], l.other[:caseWords], l.sorted[caseWords/2], make([]uint64, caseWords/64)
	stage.Twins[W]().Mark(marks, l.src, 0, middle)
	l.add("bounds", func(r *stage.Routines[W]) { r.Bounds(l.src) })
	l.add("count", func(r *stage.Routines[W]) { r.Count(l.src, middle) })
	l.add("fill", func(r *stage.Routines[W]) { r.Fill(words, middle) })
	l.add("mask", func(r *stage.Routines[W]) { r.Mask(words, middle) })
	l.add("tie", func(r *stage.Routines[W]) { r.Tie(words, 1, middle, 2) })
	l.add("find a tie", func(r *stage.Routines[W]) { r.FindTie(l.sorted, ^W(0)) })
	l.add("mark", func(r *stage.Routines[W]) { r.Mark(marks, l.src, 0, middle) })
	l.add("sift", func(r *stage.Routines[W]) { r.Sift(words, others, l.src, marks) })
	l.add("remove", func(r *stage.Routines[W]) { r.Remove(words, l.src, middle) })
	l.add("swap reversed", func(r *stage.Routines[W]) { r.SwapReversed(words[:caseWords/2], others[:caseWords/2]) })
}
