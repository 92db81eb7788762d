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
// instruction set and word size is the plainest, and each other one replaces a few routines.
// What AVX-512 lacks, it takes from AVX2.
var variants = []struct {
	variant
	routines []routine
}{
	{avx2(2, ""), slices.Concat(shortestNetwork(2), exchanging(avx2(2, "")), partitions, sweeps)},
	{avx2(4, ""), slices.Concat(shortestNetwork(4), exchanging(avx2(4, "")), partitions, sweeps, radixRoutines, shortSorts)},
	{avx2(4, prefetching), prefetchingRoutines},
	{avx2(8, ""), slices.Concat(exchanging(avx2(8, "")), partitions, sweeps, radixRoutines, shortSorts)},
	{avx2(8, prefetching), prefetchingRoutines},
	{avx2(8, float), append(talls(avx2(8, float), "FloatNetworks"), routine{Field: "FloatColumns", Emit: variant.columns})},
	{avx512(2, ""), slices.Concat(exchanging(avx512(2, "")), sweeps)},
	{avx512(2, ternlog), exchanging(avx512(2, ternlog))},
	{avx512(4, ""), slices.Concat(exchanging(avx512(4, "")), partitions, sweeps, radixRoutines)},
	{avx512(4, ternlog), exchanging(avx512(4, ternlog))},
	{avx512(4, compress), []routine{{Field: "PartitionInto", Emit: variant.partitionInto}}},
	{avx512(4, prefetching), prefetchingRoutines},
	{avx512(8, ""), slices.Concat(exchanging(avx512(8, "")), partitions, sweeps, radixRoutines)},
	{avx512(8, ternlog), exchanging(avx512(8, ternlog))},
	{avx512(8, prefetching), prefetchingRoutines},
}

type routine = contract.Routine[variant]

// exchanging returns the routines that are made of compare-exchanges.
func exchanging(v variant) []routine {
	var routines []routine
	for rows := 2; rows <= v.mostUnrolledRows(); rows *= 2 {
		routines = append(routines, contract.Network("Networks", rows/2*v.lanes(), rows*v.lanes(), func(v variant) { v.network(rows) }))
	}
	routines = append(routines, talls(v, "Networks")...)
	routines = append(routines, routine{Field: "Merge", Emit: variant.merge})
	if v.wordBytes > 2 {
		routines = append(routines, routine{Field: "Columns", Emit: variant.columns})
	}
	return routines
}

// mostUnrolledRows is where tall networks take over, which come in finer sizes and do not outgrow
// the instruction cache. They do so sooner for 16-bit words, whose shuffles cost the most.
func (v variant) mostUnrolledRows() int { return bySize(v, 16, 32, 32) }

func talls(v variant, field string) (routines []routine) {
	least := v.mostUnrolledRows() * v.lanes()
	for _, shape := range network.TallShapes {
		most := shape.MostRows() * v.lanes()
		routines = append(routines, contract.Network(field, least, most, func(v variant) { v.tall(shape) }))
		least = most
	}
	if v.mostUnrolledRows() > v.registers {
		// The least matrix is faster than an unrolled network that spills, and is a third empty.
		routines[0] = routines[0].Serving(v.registers*v.lanes(), 20*v.lanes())
	}
	return routines
}

// shortestNetwork sorts up to a vector of AVX2, as two of half the size.
func shortestNetwork(wordBytes int) []routine {
	lanes := avx2(wordBytes, "").lanes()
	return []routine{contract.Network("Networks", lanes/2, lanes, func(v variant) { v.inHalfVectors().network(2) })}
}

// shortSorts take too few keys to fill wider vectors.
var shortSorts = []routine{
	{Field: "SortSegments", Emit: variant.sortSegments},
	{Field: "Rank", Emit: variant.rank},
	{Field: "SortByRank32", Emit: sortByRank(4)},
	{Field: "SortByRank64", Emit: sortByRank(8)},
}

var prefetchingRoutines = []routine{{Field: "ScatterColumns", Emit: variant.scatterColumns}}

var partitions = []routine{
	{Field: "Partition", Emit: variant.partition},
	{Field: "PartitionCoded", Emit: variant.partitionCoded},
	{Field: "PartitionInto", Emit: variant.partitionInto},
	{Field: "Remove", Emit: variant.remove},
	{Field: "Compact", Emit: variant.compact},
}

var sweeps = []routine{
	{Field: "Count", Emit: variant.count},
	{Field: "Bounds", Emit: variant.bounds},
	{Field: "Encode", Emit: variant.encode},
	{Field: "Decode", Emit: variant.decode},
	{Field: "Narrow", Emit: variant.narrow},
	{Field: "Widen", Emit: variant.widen},
	{Field: "Fill", Emit: variant.fill},
	{Field: "Expand", Emit: variant.expand},
	{Field: "FindDescent", Emit: variant.findDescent},
	{Field: "SwapReversed", Emit: variant.swapReversed},
}

// radixRoutines serve radix passes and sorts with a payload. Words of 16 bits have none.
var radixRoutines = []routine{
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
	{Field: "CopyBlock", Emit: variant.copyBlock},
	{Field: "Mask", Emit: variant.mask},
	{Field: "Tie", Emit: variant.tie},
	{Field: "FindTie", Emit: variant.findTie},
	{Field: "Mark", Emit: variant.mark},
	{Field: "Sift", Emit: variant.sift},
	{Field: "Unzip", Emit: variant.unzip},
	{Field: "Pack64", Emit: variant.pack64},
	{Field: "Pack32", Emit: variant.pack32},
}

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
