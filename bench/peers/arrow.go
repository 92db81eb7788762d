//go:build peers

package main

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// An arrowColumn is a column in Arrow's layout, from which every engine can make its own.
type arrowColumn struct {
	typeName string   // as in a request to an engine
	buffers  [][]byte // the first is the validity bitmap, empty if there are no nulls
}

func arrowNumbers[K order.Key](keys []K) arrowColumn {
	return arrowColumn{fmt.Sprintf("%T", K(0)), [][]byte{nil, raw.Bytes(keys)}}
}

func arrowStrings(keys []string) arrowColumn {
	offsets := make([]int32, len(keys)+1)
	for i, key := range keys {
		offsets[i+1] = offsets[i] + int32(len(key))
	}
	text := make([]byte, 0, offsets[len(keys)])
	for _, key := range keys {
		text = append(text, key...)
	}
	return arrowColumn{"string", [][]byte{nil, raw.Bytes(offsets), text}}
}

func (c arrowColumn) descendingWithNulls(valid []bool) arrowColumn {
	bitmap := make([]byte, (len(valid)+7)/8)
	for i, isValid := range valid {
		if isValid {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	return arrowColumn{"-" + c.typeName, append([][]byte{bitmap}, c.buffers[1:]...)}
}
