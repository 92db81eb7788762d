//go:build peers

// Timesort times arrow-go's sort for bench/peers, whose engines.go describes the
// requests. It is here to keep Arrow out of lanesort's own module.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var types = map[string]arrow.DataType{
	"int32":   arrow.PrimitiveTypes.Int32,
	"int64":   arrow.PrimitiveTypes.Int64,
	"float64": arrow.PrimitiveTypes.Float64,
	"string":  arrow.BinaryTypes.String,
}

func main() {
	fmt.Println(arrow.PkgVersion)
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		elapsed, err := answer(requests.Text())
		if err != nil {
			log.Fatal("timesort: ", err)
		}
		fmt.Println(elapsed.Nanoseconds())
	}
}

func answer(request string) (time.Duration, error) {
	count, rest, _ := strings.Cut(request, " ")
	terms, dir, _ := strings.Cut(rest, " ")
	rows, err := strconv.Atoi(count)
	if err != nil {
		return 0, err
	}
	var (
		fields  []arrow.Field
		columns []arrow.Array
		keys    []compute.SortKey
	)
	for i, term := range strings.Split(terms, ",") {
		name, key := strconv.Itoa(i), compute.DefaultSortKey()
		key.ColumnIndex = i
		typeName, isDescending := strings.CutPrefix(term, "-")
		if isDescending {
			key.Order = compute.SortOrderDescending
		}
		column, err := readColumn(filepath.Join(dir, name), types[typeName], rows)
		if err != nil {
			return 0, err
		}
		fields = append(fields, arrow.Field{Name: name, Type: column.DataType(), Nullable: column.NullN() > 0})
		columns, keys = append(columns, column), append(keys, key)
	}
	batch := array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, int64(rows))

	start := time.Now()
	_, err = compute.SortIndicesRecordBatch(context.Background(), batch, keys)
	return time.Since(start), err
}

func readColumn(path string, dataType arrow.DataType, rows int) (arrow.Array, error) {
	buffers := make([]*memory.Buffer, len(dataType.Layout().Buffers))
	for i := range buffers {
		bytes, err := os.ReadFile(fmt.Sprintf("%s.%d", path, i))
		if err != nil {
			return nil, err
		}
		if len(bytes) > 0 {
			buffers[i] = memory.NewBufferBytes(bytes)
		}
	}
	nulls := array.UnknownNullCount
	if buffers[0] == nil {
		nulls = 0
	}
	return array.MakeFromData(array.NewData(dataType, rows, buffers, nil, nulls, 0)), nil
}
