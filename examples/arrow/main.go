// Arrow orders an arrow-go record batch by several columns, without copying them:
//
//	ORDER BY city, amount DESC NULLS LAST, id
//
// It is a module of its own, so that lanesort's users never download Arrow.
package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var salesSchema = arrow.NewSchema([]arrow.Field{
	{Name: "city", Type: arrow.BinaryTypes.String, Nullable: true},
	{Name: "amount", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
	{Name: "id", Type: arrow.PrimitiveTypes.Int64},
}, nil)

const salesJSON = `[
	{"city": "Accra", "amount": 1,    "id": 1},
	{"city": "Oslo",  "amount": null, "id": 2},
	{"city": "Lima",  "amount": 7.5,  "id": 6},
	{"city": null,    "amount": 3,    "id": 4},
	{"city": "Oslo",  "amount": 12,   "id": 5},
	{"city": "Lima",  "amount": 7.5,  "id": 3},
	{"city": "Lima",  "amount": 20,   "id": 7}
]`

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	all, _, err := array.RecordFromJSON(memory.DefaultAllocator, salesSchema, strings.NewReader(salesJSON))
	if err != nil {
		return err
	}
	defer all.Release()

	// A slice shares its batch's buffers, from an offset.
	sales := all.NewSlice(1, all.NumRows())
	defer sales.Release()

	order, err := argsort(sales, sortKey{field: "city"}, sortKey{field: "amount", descending: true}, sortKey{field: "id"})
	if err != nil {
		return err
	}
	city, amount, id := sales.Column(0), sales.Column(1), sales.Column(2)
	for _, row := range order {
		fmt.Printf("%-6s %6s %s\n", city.ValueStr(row), amount.ValueStr(row), id.ValueStr(row))
	}
	return nil
}
