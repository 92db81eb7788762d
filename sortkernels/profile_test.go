package sortkernels

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/sorting/tuning"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func profileOf(host profiles.CPU, rules ...profiles.Rule) []byte {
	data, err := json.Marshal(profiles.Profile{Version: 1, CPU: host, ISA: "avx512", Rules: rules})
	if err != nil {
		panic(err)
	}
	return data
}

func TestProfilePicksByWidthPayloadAndSize(t *testing.T) {
	opt := WithProfile(profileOf(profiles.Host(),
		profiles.Rule{KeyBits: 32, Payload: true, Kernel: "radix"},
		profiles.Rule{KeyBits: 32, Payload: true, MinKeys: 70, Kernel: "pdq", Params: profiles.Params{"split_bits": 3}}))
	if below, from := Explain[float32](69, true, opt), Explain[int32](70, true, opt); below.Kernel != "radix" || from.Kernel != "pdq" {
		t.Errorf("got %+v and %+v", below, from)
	}
	if got := planFor([]Option{opt}).rule(4, true, 70).Params; got.SplitBits != 3 || got.TailDivisor == 0 {
		t.Errorf("got parameters %+v, want split_bits 3 and the other defaults", got)
	}
	for _, other := range []Choice{Explain[int32](70, false, opt), Explain[int64](70, true, opt)} {
		if !strings.Contains(other.Reason, "default") {
			t.Errorf("a class without rules gets %+v", other)
		}
	}
}

func TestUseProfile(t *testing.T) {
	defer processPlan.Store(nil)
	defer processProfile.Store(nil)
	rule, foreign := profiles.Rule{KeyBits: 64, Kernel: "pdq"}, profiles.Host()
	foreign.Model++

	before := Explain[int64](1e6, false)
	if err := UseProfile(profileOf(foreign, rule)); err == nil || Explain[int64](1e6, false) != before {
		t.Errorf("another CPU's profile was taken, with error %v", err)
	}
	if err := Check(WithProfile(nil)); err == nil {
		t.Error("an empty profile is passed over in silence")
	}
	if err := UseProfile(profileOf(profiles.Host(), rule)); err != nil {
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
		for _, class := range tuning.Classes {
			for from := 0; from < 3000; from += 1 + r.IntN(3000) {
				var params tuning.Params
				anyParams(r)(&params)
				rule := profiles.Rule{
					KeyBits: class.KeyBits, Payload: class.Payload, MinKeys: from,
					Kernel: Kernels()[r.IntN(len(Kernels()))], Params: profiles.Params{},
				}
				for _, spec := range tuning.Specs {
					if r.IntN(4) > 0 {
						rule.Params[spec.Name] = *spec.Field(&params)
					}
				}
				rules = append(rules, rule)
			}
		}
		p := newPlan(environment(), []Option{WithProfile(profileOf(profiles.Host(), rules...))})
		if len(p.problems) > 0 {
			t.Fatalf("refused: %v", p.problems)
		}
		checkSorts(t, "keys", drawKeys[float64](t), []variant{{"profile", p}})
		checkSorts(t, "keys", drawKeys[int32](t), []variant{{"profile", p}})
		checkSorts(t, "keys", drawKeys[uint16](t), []variant{{"profile", p}})
	})
}

var chosen *kit[uint64]

// BenchmarkDispatch times the way from a call to its kernel.
func BenchmarkDispatch(b *testing.B) {
	for b.Loop() {
		chosen = kitOf[uint64](defaultPlan().rule(8, false, 1e6).kits)
	}
}

// BenchmarkFirstUse times all that the first sort of a process does besides
// sorting. Only -benchtime 1x shows it cold.
func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		if p := newPlan(readSettings(func(string) string { return "" }), nil); len(p.problems) > 0 {
			b.Fatal(p.problems)
		}
	}
}
