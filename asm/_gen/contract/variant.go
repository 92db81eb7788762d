package contract

import (
	"fmt"
	"log"
	"strings"
)

// A Variant is one stage.Implementation.
type Variant struct {
	ISA       string // as package target's variable is named
	WordBytes int
	// Implementation is named as in package recipe, or empty for the plainest.
	Implementation string
}

// Word returns the Go type of v's words.
func (v Variant) Word() string { return fmt.Sprintf("uint%d", 8*v.WordBytes) }

// Symbol returns the name of v's form of a routine or a table.
func (v Variant) Symbol(name string) string {
	symbol := fmt.Sprintf("%s%s%sU%d", strings.ToLower(name[:1]), name[1:], v.ISA, 8*v.WordBytes)
	if v.Implementation != "" {
		symbol += strings.ToUpper(v.Implementation[:1]) + v.Implementation[1:]
	}
	return symbol
}

// Signature returns the type of a field of stage.Routines, or of an element of one.
func (v Variant) Signature(field string) string {
	signature, ok := signatures[field]
	if !ok {
		log.Fatalf("%s has no signature", field)
	}
	return strings.ReplaceAll(signature, "W", v.Word())
}

const (
	code    = "negative, flip, offset W"
	ties    = code + ", lo, hi, zero W"
	byRank  = "func(keys []W, payload []byte, " + ties + ")"
	sorting = "func(dst, src []W, " + code + ")"
	columns = "func(dst, cells []W, cursors []uint32, stride int, bias W)"
	digits  = "func(digits []uint16, src []W, ruler *[8]uint64, segments *[4][16]uint32)"
	packing = "src []W, lo W, drop, positionBits, first uint64"
)

// In signatures, W stands for the word type.
var signatures = map[string]string{
	"Networks":            sorting,
	"FloatNetworks":       sorting,
	"Rank":                "func(ranks *[160]uint8, keys []W, " + ties + ")",
	"SortByRank32":        byRank,
	"SortByRank64":        byRank,
	"Columns":             columns,
	"FloatColumns":        columns,
	"SortSegments":        "func(dst, keys []W, offsets []int, " + code + ") (long uint64)",
	"Partition":           "func(keys []W, pivot W, state *[104]uint64) (left int)",
	"PartitionCoded":      "func(keys []W, pivot, " + code + ", state *[104]uint64) (left int)",
	"PartitionInto":       "func(dst, src []W, pivot W) (left int)",
	"Merge":               "func(dst, a, b []W, " + code + ") (fromA, fromB int)",
	"LinearDigits":        digits,
	"QuantileDigits":      digits,
	"LinearValueDigits":   digits,
	"QuantileValueDigits": digits,
	"Scatter":             "func(dst, src []W, digits []uint16, cursors []int)",
	"ScatterPairs":        "func(dst [][2]W, src, payload []W, digits []uint16, cursors []int)",
	"ScatterColumns":      "func(cells, src []W, digits []uint16, cursors []uint32, stride int, spill, next []W) (spilled int)",
	"ScatterBlocks":       "func(dst []W, labels []uint16, src []W, digits []uint16, buffers []W, cursors [][2]uint32, block int) (blocks int)",
	"Count":               "func(words []W, value W) (copies int)",
	"CopyBlock":           "func(dst, src, next []W)",
	"Bounds":              "func(keys []W, " + code + ") (lo, hi W)",
	"Encode":              "func(dst, src []W, " + code + ")",
	"Decode":              "func(dst, src []W, " + code + ")",
	"Fill":                "func(words []W, value W)",
	"Expand":              "func(dst []W, counts []uint32, first, " + code + ") (values, written int)",
	"Mask":                "func(words []W, mask W)",
	"Tie":                 "func(words []W, lo, hi, zero W)",
	"Widen":               "func(keys []W, halves []byte, " + code + ")",
	"Narrow":              "func(halves []byte, keys []W, " + code + ")",
	"FindDescent":         "func(words []W, " + code + ") (index int)",
	"FindTie":             "func(words []W, mask W) (index int)",
	"Mark":                "func(marks []uint64, src []W, lo, span W)",
	"Sift":                "func(marked, others, src []W, marks []uint64)",
	"Remove":              "func(dst, src []W, value W) (kept int)",
	"Compact":             "func(dst, src []W) (kept int)",
	"SwapReversed":        "func(a, b []W)",
	"Unzip":               "func(keys, payload []W, src [][2]W)",
	"Gather32":            "func(dst, src []W, words []uint32, mask uint32)",
	"Gather64":            "func(dst, src []W, words []uint64, mask uint64)",
	"GatherPairs32":       "func(keys, payload []W, src [][2]W, words []uint32, mask uint32)",
	"GatherPairs64":       "func(keys, payload []W, src [][2]W, words []uint64, mask uint64)",
	"Pack64":              "func(dst []uint64, " + packing + ")",
	"Pack32":              "func(dst []uint32, " + packing + ")",
}
