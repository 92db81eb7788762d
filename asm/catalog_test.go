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
	words32, words64 := stage.Implementations(Stages())
	if len(words32) == 0 {
		t.Skip("this build has no assembly")
	}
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
	words32, words64 := stage.Implementations(Stages())
	if len(words32) == 0 {
		t.Skip("this build has no assembly")
	}
	checkComplete(t, words32)
	checkComplete(t, words64, "Widen", "Narrow")
}

func checkComplete[W order.Word](t *testing.T, list []stage.Implementation[W], unneeded ...string) {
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
		for field, value := range reflect.ValueOf(*r).Fields() {
			if value.Kind() == reflect.Func && !value.IsNil() && !slices.Contains(unneeded, field.Name) {
				check(field.Name, value)
			}
		}
		for _, network := range r.Networks {
			check("a network", reflect.ValueOf(network))
		}
	}
}
