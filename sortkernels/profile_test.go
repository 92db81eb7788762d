package sortkernels

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/internal/testing/recipes"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func TestProfilePicksByWidthPayloadAndSize(t *testing.T) {
	opt := WithProfile(recipes.ProfileOf(profiles.Host(),
		profiles.Rule{KeyBits: 32, Payload: true, Kernel: "radix"},
		profiles.Rule{KeyBits: 32, Payload: true, MinKeys: 70, Kernel: "pdq", Params: profiles.Params{"split_bits": 3}}))
	if below, from := Explain[float32](69, true, opt), Explain[int32](70, true, opt); below.Kernel != "radix" || from.Kernel != "pdq" {
		t.Errorf("got %+v and %+v", below, from)
	}
	if got := newPlan(opt).Rule(recipe.Class{KeyBits: 32, Payload: true}, 70).Recipe(); got.Get(recipe.SplitBits) != 3 || got.Get(recipe.TailDivisor) == 0 {
		t.Errorf("got parameters %+v, want split_bits 3 and the other defaults", got)
	}
	for _, other := range []Choice{Explain[int32](70, false, opt), Explain[int64](70, true, opt)} {
		if !strings.Contains(other.Reason, "default") {
			t.Errorf("a class without rules gets %+v", other)
		}
	}
}

func TestUseProfile(t *testing.T) {
	defer engine.UseProfile(nil)
	rule, foreign := profiles.Rule{KeyBits: 64, Kernel: "pdq"}, profiles.Host()
	foreign.Model++

	before := Explain[int64](1e6, false)
	if err := UseProfile(recipes.ProfileOf(foreign, rule)); err == nil || Explain[int64](1e6, false) != before {
		t.Errorf("another CPU's profile was taken, with error %v", err)
	}
	if err := Check(WithProfile(nil)); err == nil {
		t.Error("an empty profile is passed over in silence")
	}
	if err := UseProfile(recipes.ProfileOf(profiles.Host(), rule)); err != nil {
		t.Fatal(err)
	}
	for _, got := range []Choice{Explain[int64](1e6, false), Explain[int64](1e6, false, Threads(2))} {
		if got.Kernel != "pdq" || !strings.Contains(got.Reason, "UseProfile") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestNoValidProfileChangesAResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "profile"), 0))
		var rules []profiles.Rule
		for _, class := range recipe.Classes {
			for from := 0; from < 3000; from += 1 + r.IntN(3000) {
				rule := profiles.Rule{
					KeyBits: class.KeyBits, Payload: class.Payload, MinKeys: from,
					Kernel: Kernels()[r.IntN(len(Kernels()))], Stages: recipes.AnyStages(r), Params: recipes.AnyParams(r),
				}
				for _, p := range recipe.Params {
					if r.IntN(4) == 0 {
						delete(rule.Params, p.Name)
					}
				}
				rules = append(rules, rule)
			}
		}
		p := newPlan(WithProfile(recipes.ProfileOf(profiles.Host(), rules...)))
		checkSorts(t, "keys", drawKeys[float64](t), []variant{{"profile", p}})
		checkSorts(t, "keys", drawKeys[int32](t), []variant{{"profile", p}})
		checkSorts(t, "keys", drawKeys[uint16](t), []variant{{"profile", p}})
		checkSorts(t, "keys", drawKeys[int8](t), []variant{{"profile", p}})
	})
}
