package npy

import (
	"bytes"
	"math"
	"reflect"
	"testing"
)

func TestEveryFloat16(t *testing.T) {
	previous := float32(-1)
	for i := range 1 << 16 {
		half := uint16(i)
		x := math.Float32frombits(Widen(half))
		if Narrow(Widen(half)) != half || half <= halfInfinity && x <= previous {
			t.Fatalf("%#x widens to %v, which narrows to %#x", half, x, Narrow(Widen(half)))
		}
		previous = x
	}
	for half, want := range map[uint16]float32{1: 0x1p-24, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504} {
		if got := math.Float32frombits(Widen(half)); got != want {
			t.Errorf("%#x is %v, want %v", half, got, want)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(Header{Dtype: Dtype{Kind: Datetime, Size: 8, Unit: "[ns]"}, Shape: []int64{1, 5}}.Bytes())
	f.Add(Header{List: "[('größe', '>f4'), ('', '|V4'), ('v', '<U3', (2,))]", Shape: []int64{5}}.Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		h, _, err := ReadHeader(bytes.NewReader(file))
		if err != nil || len(h.Bytes()) > maxHeader {
			return
		}
		again, offset, err := ReadHeader(bytes.NewReader(h.Bytes()))
		if err != nil || offset%alignment != 0 || !bytes.Equal(again.Bytes(), h.Bytes()) || !reflect.DeepEqual(again.Fields, h.Fields) {
			t.Errorf("%+v was written and read as %+v, %v", h, again, err)
		}
	})
}
