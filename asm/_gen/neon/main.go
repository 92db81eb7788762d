// This program writes package asm's routines for arm64. Avo has no back end for that, so it
// has a small one of its own: operand.go, function.go, allocate.go and encode.go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/lanesort/lanesort/asm/_gen/contract"
	"github.com/lanesort/lanesort/asm/_gen/network"
)

const constraint = "arm64 && !purego"

// The implementations, named as in package recipe.
const (
	float       = "float"
	tinyVectors = "vectors"
	lookahead   = "lookahead"
)

type routine = contract.Routine[emitter]

// variants is the table that every routine is written once for. What a variant lacks is
// left to its twin.
var variants = []struct {
	wordBytes      int
	implementation string
	routines       []routine
}{
	{2, "", slices.Concat(networks(16, 256), talls(2), commonRoutines)},
	{2, tinyVectors, nil}, // one vector holds eight keys
	{2, lookahead, copyingRoutines},
	{4, "", slices.Concat(networks(16, 128), talls(4), commonRoutines, wideRoutines)},
	{4, tinyVectors, networks(8, 8)},
	{4, lookahead, copyingRoutines},
	{8, "", slices.Concat(networks(16, 64), talls(8), commonRoutines, wideRoutines)},
	{8, tinyVectors, networks(4, 8)},
	{8, lookahead, copyingRoutines},
	{8, float, []routine{{Field: "FloatColumns", Emit: emitter.columns}}},
}

// networks returns those for from least to most words, both powers of two.
func networks(least, most int) (routines []routine) {
	for words := least; words <= most; words *= 2 {
		routines = append(routines, contract.Network("Networks", words/2, words, func(e emitter) { e.network(words / e.lanes()) }))
	}
	return routines
}

func talls(wordBytes int) (routines []routine) {
	lanes, least := vectorBytes/wordBytes, mostUnrolledRows
	for _, shape := range network.TallShapes {
		routines = append(routines, contract.Network("Networks", least*lanes, shape.MostRows()*lanes, func(e emitter) { e.tall(shape) }))
		least = shape.MostRows()
	}
	return routines
}

var copyingRoutines = []routine{{Field: "CopyBlock", Emit: emitter.copyBlock}}

var commonRoutines = []routine{
	{Field: "Merge", Emit: coded(emitter.merge)},
	{Field: "Partition", Emit: emitter.partition},
	{Field: "PartitionCoded", Emit: coded(emitter.partitionCoded)},
	{Field: "PartitionInto", Emit: emitter.partitionInto},
	{Field: "Remove", Emit: emitter.remove},
	{Field: "Compact", Emit: emitter.compact},
	{Field: "Count", Emit: emitter.count},
	{Field: "Bounds", Emit: coded(emitter.bounds)},
	{Field: "Encode", Emit: coded(emitter.encode)},
	{Field: "Decode", Emit: coded(emitter.decode)},
	{Field: "Narrow", Emit: codedWithOffset(emitter.narrow)},
	{Field: "Widen", Emit: codedWithOffset(emitter.widen)},
	{Field: "Expand", Emit: coded(emitter.expand)},
	{Field: "Fill", Emit: emitter.fill},
	{Field: "FindDescent", Emit: coded(emitter.findDescent)},
	{Field: "SwapReversed", Emit: emitter.swapReversed},
}

// wideRoutines serve radix passes and sorts with a payload. Words of 16 bits have none.
var wideRoutines = []routine{
	{Field: "Rank", Emit: emitter.rank},
	{Field: "SortByRank32", Emit: sortByRank(4)},
	{Field: "SortByRank64", Emit: sortByRank(8)},
	{Field: "Columns", Emit: emitter.columns},
	{Field: "SortSegments", Emit: coded(emitter.sortSegments)},
	{Field: "LinearDigits", Emit: digits(emitter.wordCells, emitter.linearBuckets)},
	{Field: "QuantileDigits", Emit: digits(emitter.wordCells, emitter.quantileBuckets)},
	{Field: "LinearValueDigits", Emit: digits(emitter.valueCells, emitter.linearBuckets)},
	{Field: "QuantileValueDigits", Emit: digits(emitter.valueCells, emitter.quantileBuckets)},
	{Field: "Scatter", Emit: emitter.scatter},
	{Field: "ScatterPairs", Emit: emitter.scatterPairs},
	{Field: "ScatterColumns", Emit: emitter.scatterColumns},
	{Field: "ScatterBlocks", Emit: emitter.scatterBlocks},
	{Field: "Gather32", Emit: gather(4)},
	{Field: "Gather64", Emit: gather(8)},
	{Field: "GatherPairs32", Emit: gatherPairs(4)},
	{Field: "GatherPairs64", Emit: gatherPairs(8)},
	{Field: "Mask", Emit: emitter.mask},
	{Field: "Tie", Emit: emitter.tie},
	{Field: "FindTie", Emit: emitter.findTie},
	{Field: "Mark", Emit: emitter.mark},
	{Field: "Sift", Emit: emitter.sift},
	{Field: "Unzip", Emit: emitter.unzip},
	{Field: "Pack64", Emit: pack(8)},
	{Field: "Pack32", Emit: pack(4)},
}

func main() {
	folder := flag.String("dir", "", "package asm's `folder`")
	flag.Parse()

	out := &output{tables: map[string]bool{}}
	var table contract.Table[emitter]
	for _, v := range variants {
		table.Emit(emitter{out: out, wordBytes: v.wordBytes, implementation: v.implementation}, v.routines)
	}

	header := fmt.Sprintf(contract.Header, constraint)
	write := func(name, text string) error {
		return os.WriteFile(filepath.Join(*folder, name), []byte(header+text), 0o644)
	}
	if err := errors.Join(
		write("neon_arm64.s", "#include \"textflag.h\"\n"+out.data.String()+out.text.String()),
		write("neon_arm64.go", "package asm\n"+out.stubs.String()),
		table.Write(filepath.Join(*folder, "neon_table_arm64.go"), constraint),
	); err != nil {
		log.Fatal(err)
	}
}
