package sortkernels

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/testing/recipes"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func TestUseProfilesTakesTheOneForThisCPU(t *testing.T) {
	defer engine.UseProfile(nil)
	name, rule, otherCPU := engine.Here().ProfileName(), profiles.Rule{KeyBits: 64, Kernel: "pdq"}, profiles.Host()
	otherCPU.Model++
	own := &fstest.MapFile{Data: recipes.ProfileOf(profiles.Host(), rule)}
	foreign := &fstest.MapFile{Data: recipes.ProfileOf(otherCPU, rule)}
	broken := &fstest.MapFile{Data: []byte("{")}

	before := Explain[int64](1e6, false)
	for want, folder := range map[string]fstest.MapFS{
		"has no " + name:          {"other.json": foreign},
		"and this is":             {name: foreign},
		name + `": it is cut`:     {"profiles/" + name: broken},
		`" and "old/` + name[:10]: {"new/" + name: own, "old/" + name: own},
	} {
		if err := UseProfiles(folder); err == nil || !strings.Contains(err.Error(), want) || Explain[int64](1e6, false) != before {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
	for _, path := range []string{name, "data/profiles/" + name} {
		engine.UseProfile(nil)
		err := UseProfiles(fstest.MapFS{path: own, "other.json": foreign, "broken.json": broken})
		if got := Explain[int64](1e6, false); err != nil || got.Kernel != "pdq" {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
}
