package raw

import (
	"slices"
	"testing"
)

func TestUnsoundCastsPanic(t *testing.T) {
	bytes := Bytes(make([]uint64, 3))
	for name, cast := range map[string]func(){
		"misaligned slice": func() { Slice[uint32](bytes[1:]) },
		"misaligned view":  func() { View[struct{ a, b uint32 }](bytes[2:]) },
		"from pointers":    func() { Bytes([]struct{ name [1]string }{{}}) },
		"to pointers":      func() { View[*int](bytes) },
		"to another size":  func() { Cast[uint64](float32(1)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			cast()
		})
	}
}

func TestLongMovesMayOverlap(t *testing.T) {
	got := make([]int32, stepBytes)
	for i := range got {
		got[i] = int32(i)
	}
	want := slices.Clone(got)
	Move(got[7:], got[:len(got)-7])
	Move(got, got[3:])
	copy(want[7:], want)
	copy(want, want[3:])
	if !slices.Equal(got, want) {
		t.Error("Move differs from copy")
	}
}
