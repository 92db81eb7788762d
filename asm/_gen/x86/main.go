// This program writes package asm's routines for one instruction set of amd64. Its
// module is apart so that users of lanesort never download avo.
package main

import (
	"flag"
	"log"
	"slices"
	"strings"

	. "github.com/mmcloughlin/avo/build"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

const constraint = "amd64 && !purego"

// variants is the table that every routine is written once for. The first of an
// instruction set and word size has all the routines, and each other one a few.
var variants = []struct {
	variant
	routines []routine
}{
	{avx2(4, ""), slices.Concat(allRoutines, wideningRoutines)},
	{avx2(4, prefetching), prefetchingRoutines},
	{avx2(8, ""), allRoutines},
	{avx2(8, prefetching), prefetchingRoutines},
	{avx2(8, float), []routine{{Field: "FloatColumns", Emit: variant.columns}}},
	{avx512(4, ""), slices.Concat(allRoutines, wideningRoutines)},
	{avx512(4, ternlog), exchangingRoutines},
	{avx512(4, compress), []routine{{Field: "PartitionInto", Emit: variant.partitionInto}}},
	{avx512(4, prefetching), prefetchingRoutines},
	{avx512(8, ""), allRoutines},
	{avx512(8, ternlog), exchangingRoutines},
	{avx512(8, prefetching), prefetchingRoutines},
}

type routine = contract.Routine[variant]

// exchangingRoutines are those made of compare-exchanges.
var exchangingRoutines = []routine{
	{Field: "Networks", Rows: network.Rows},
	{Field: "Columns", Emit: variant.columns},
	{Field: "Merge", Emit: variant.merge},
}

var wideningRoutines = []routine{{Field: "Widen", Emit: variant.widen}, {Field: "Narrow", Emit: variant.narrow}}

var prefetchingRoutines = []routine{{Field: "ScatterColumns", Emit: variant.scatterColumns}}

var allRoutines = append([]routine{
	{Field: "Partition", Emit: variant.partition},
	{Field: "PartitionCoded", Emit: variant.partitionCoded},
	{Field: "PartitionInto", Emit: variant.partitionInto},
	{Field: "LinearDigits", Emit: digits(variant.wordCells, variant.linearBuckets)},
	{Field: "QuantileDigits", Emit: digits(variant.wordCells, variant.quantileBuckets)},
	{Field: "LinearValueDigits", Emit: digits(variant.valueCells, variant.linearBuckets)},
	{Field: "QuantileValueDigits", Emit: digits(variant.valueCells, variant.quantileBuckets)},
	{Field: "Scatter", Emit: variant.scatter},
	{Field: "ScatterPairs", Emit: variant.scatterPairs},
	{Field: "ScatterColumns", Emit: variant.scatterColumns},
	{Field: "ScatterBlocks", Emit: variant.scatterBlocks},
	{Field: "Gather32", Emit: gather(4)},
	{Field: "Gather64", Emit: gather(8)},
	{Field: "GatherPairs32", Emit: gatherPairs(4)},
	{Field: "GatherPairs64", Emit: gatherPairs(8)},
	{Field: "Count", Emit: variant.count},
	{Field: "CopyBlock", Emit: variant.copyBlock},
	{Field: "Bounds", Emit: variant.bounds},
	{Field: "Encode", Emit: variant.encode},
	{Field: "Decode", Emit: variant.decode},
	{Field: "Fill", Emit: variant.fill},
	{Field: "Mask", Emit: variant.mask},
	{Field: "Tie", Emit: variant.tie},
	{Field: "FindDescent", Emit: variant.findDescent},
	{Field: "FindTie", Emit: variant.findTie},
	{Field: "Mark", Emit: variant.mark},
	{Field: "Sift", Emit: variant.sift},
	{Field: "Remove", Emit: variant.remove},
	{Field: "SwapReversed", Emit: variant.swapReversed},
	{Field: "Unzip", Emit: variant.unzip},
	{Field: "Pack64", Emit: variant.pack64},
	{Field: "Pack32", Emit: variant.pack32},
}, exchangingRoutines...)

func main() {
	isa := flag.String("isa", "", "instruction set to write, from the table of variants")
	tablePath := flag.String("table", "", "`file` for the code that lists the routines")
	flag.Parse()

	ConstraintExpr(strings.ReplaceAll(constraint, " && ", ","))
	var table contract.Table[variant]
	for _, v := range variants {
		if v.isa == *isa {
			table.Emit(v.variant, v.routines)
		}
	}
	Generate()
	if err := table.Write(*tablePath, constraint); err != nil {
		log.Fatal(err)
	}
}
