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
	{4, "", slices.Concat(networks(4, 8, 16, 32), commonRoutines, wideningRoutines)},
	{4, tinyVectors, networks(2)},
	{4, lookahead, copyingRoutines},
	{8, "", slices.Concat(networks(8, 16, 32), commonRoutines)},
	{8, tinyVectors, networks(2, 4)},
	{8, lookahead, copyingRoutines},
	{8, float, []routine{{Field: "FloatColumns", Emit: emitter.columns}}},
}

func networks(rows ...int) []routine { return []routine{{Field: "Networks", Rows: rows}} }

var copyingRoutines = []routine{{Field: "CopyBlock", Emit: emitter.copyBlock}}

var wideningRoutines = []routine{{Field: "Widen", Emit: emitter.widen}, {Field: "Narrow", Emit: emitter.narrow}}

var commonRoutines = []routine{
	{Field: "Columns", Emit: emitter.columns},
	{Field: "Merge", Emit: coded(emitter.merge)},
	{Field: "Partition", Emit: emitter.partition},
	{Field: "PartitionCoded", Emit: coded(emitter.partitionCoded)},
	{Field: "PartitionInto", Emit: emitter.partitionInto},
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
	{Field: "Count", Emit: emitter.count},
	{Field: "Bounds", Emit: emitter.bounds},
	{Field: "Encode", Emit: coded(emitter.encode)},
	{Field: "Decode", Emit: coded(emitter.decode)},
	{Field: "Fill", Emit: emitter.fill},
	{Field: "Mask", Emit: emitter.mask},
	{Field: "Tie", Emit: emitter.tie},
	{Field: "FindDescent", Emit: coded(emitter.findDescent)},
	{Field: "FindTie", Emit: emitter.findTie},
	{Field: "Mark", Emit: emitter.mark},
	{Field: "Sift", Emit: emitter.sift},
	{Field: "Remove", Emit: emitter.remove},
	{Field: "SwapReversed", Emit: emitter.swapReversed},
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
