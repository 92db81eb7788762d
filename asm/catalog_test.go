package asm

import (
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// The generator's allocator is free to pick registers that only AVX-512 has,
// and a CPU with AVX-512 would run them without complaint.
func TestAVX2NeedsNoAVX512(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`.*(AVX512|\b([XY](1[6-9]|[23]\d)|Z\d+|K\d)\b).*`).Find(source); found != nil {
		t.Errorf("avx2_amd64.s has %s", found)
	}
}

// A name that only one side knew would be chosen, and silently do nothing.
func TestCatalogHasWhatRecipesOffer(t *testing.T) {
	words16, words32, words64 := stage.Implementations(Stages())
	if len(words32) == 0 {
		t.Skip("this build has no assembly")
	}
	checkNames(t, words16)
	checkNames(t, words32)
	checkNames(t, words64)
}

func checkNames[W order.Word](t *testing.T, list []stage.Implementation[W]) {
	class := recipe.Class{KeyBits: 8 * raw.Size[W]()}
	for _, isa := range target.All {
		if !isa.IsNative() {
			continue
		}
		var have, want []string
		for _, i := range list {
			if i.Target == isa && i.Name != "" {
				have = append(have, i.Name)
			}
		}
		for _, s := range recipe.Stages {
			// A target's first is in its plainest implementation, which has no name.
			for _, name := range s.Offered(isa, class)[1:] {
				if isInGo := s.Offers(name, target.Scalar, class); !isInGo {
					want = append(want, name)
				}
			}
		}
		slices.Sort(have)
		if slices.Sort(want); !slices.Equal(have, want) {
			t.Errorf("%s on %s: the catalog has %v, and recipes offer %v", class, isa, have, want)
		}
	}
}

// A routine that a generator forgot would be left to its twin, and so agree with it.
func TestEveryTargetHasEveryRoutineInAssembly(t *testing.T) {
	words16, words32, words64 := stage.Implementations(Stages())
	if len(words32) == 0 {
		t.Skip("this build has no assembly")
	}
	checkComplete(t, words16, func(field string) bool { return slices.Contains(routinesFor16Bits, field) })
	checkComplete(t, words32, func(string) bool { return true })
	checkComplete(t, words64, func(string) bool { return true })
}

// routinesFor16Bits are those of sorts that make no radix pass and carry nothing.
var routinesFor16Bits = []string{
	"Networks", "Merge", "Partition", "PartitionCoded", "PartitionInto", "Remove", "Compact",
	"Count", "Bounds", "Encode", "Decode", "Narrow", "Widen", "Fill", "Expand", "FindDescent", "SwapReversed",
}

func checkComplete[W order.Word](t *testing.T, list []stage.Implementation[W], isNeeded func(field string) bool) {
	var names []string
	for _, i := range list {
		names = append(names, i.Name)
	}
	for _, i := range list {
		if i.Name != "" {
			continue
		}
		r := stage.Assemble(list, i.Target, names)
		check := func(name string, routine reflect.Value) {
			if function := runtime.FuncForPC(routine.Pointer()).Name(); !strings.Contains(function, "/asm.") {
				t.Errorf("%s for %T on %s is %s", name, W(0), i.Target, function)
			}
		}
		// Up to four keys, or to 16 bytes of them, are sorted fastest in general registers.
		clear(r.Networks[:stage.NetworkIndex(max(4, 16/raw.Size[W]()))+1])
		for field, value := range reflect.ValueOf(*r).Fields() {
			routines := []reflect.Value{value}
			if value.Kind() == reflect.Array {
				routines = nil
				for _, element := range value.Seq2() {
					routines = append(routines, element)
				}
			}
			for _, routine := range routines {
				if routine.Kind() == reflect.Func && !routine.IsNil() && isNeeded(field.Name) {
					check(field.Name, routine)
				}
			}
		}
	}
}
