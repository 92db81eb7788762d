package profiles

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Every later release must open this file, and find all of this in it.
var version1 = string(must(os.ReadFile("testdata/version1.json")))

var wantVersion1 = &Profile{
	Version: 1,
	CPU: CPU{
		Arch: "amd64", Vendor: "Example", Brand: "Example CPU", Family: 7, Model: 3,
		Features: []string{"avx2", "bmi2"}, L1DBytes: 32768, L2Bytes: 524288, L3Bytes: 8388608,
	},
	ISA: "avx512",
	Rules: []Rule{
		{KeyBits: 8, Kernel: "pdq"},
		{KeyBits: 16, Payload: true, Kernel: "radix"},
		{KeyBits: 32, Kernel: "quick-avx2"},
		{KeyBits: 32, MinKeys: 500, Kernel: "hybrid-avx2"},
		{KeyBits: 64, Kernel: "quick-avx512"},
		{KeyBits: 64, MinKeys: 2000, Kernel: "hybrid-avx512", Params: Params{
			"network_keys": 128, "sample_min_keys": 1024, "count_max_range": 65536, "count_min_repeats": 2,
			"count_min_values": 6, "tally_min_values": 30, "tally_max_values": 2048, "compare_max_values": 12,
			"tail_divisor": 16, "radix_min_bits": 5, "spread_min_keys": 3000, "spread_max_keys": 70000,
			"spread_bucket_keys": 90, "distribute_min_keys": 900000, "piece_keys": 20000, "distribute_bits": 9,
			"block_groups": 8, "parallel_min_keys": 50000, "split_min_keys": 200000, "split_piece_keys": 4096, "split_bits": 7,
		}},
	},
}

func edited(old, replacement string) string {
	if !strings.Contains(version1, old) {
		panic("the fixture has no " + old)
	}
	return strings.Replace(version1, old, replacement, 1)
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	crlf := strings.ReplaceAll(version1, "\n", "\r\n")
	for name, text := range map[string]string{
		"as released":       version1,
		"CRLF and a BOM":    "\ufeff" + crlf,
		"UTF-16":            must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)),
		"big-endian UTF-16": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(version1)),
		"unknown field":     edited(`"isa"`, `"later": {"a": [1]}, "isa"`),
		"unknown parameter": edited(`"split_bits"`, `"later": "text", "split_bits"`),
		"written again":     string(must(json.Marshal(wantVersion1))),
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, wantVersion1) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestWhatEachReleaseWroteOpensWhole(t *testing.T) {
	checkOpensWhole(t, "testdata/tuned-by-first-release.json")  // b8a20df
	checkOpensWhole(t, "testdata/tuned-by-second-release.json") // 1f0fa26
}

func checkOpensWhole(t *testing.T, path string) {
	p, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Check(p.CPU, p.ISA); err != nil {
		t.Error(err)
	}
	want := strings.Fields(string(must(os.ReadFile(path))))
	if got := must(json.MarshalIndent(p, "", "  ")); !slices.Equal(strings.Fields(string(got)), want) {
		t.Errorf("it is written again as:\n%s", got)
	}
}

func TestRefusalsNameTheFileAndTheReason(t *testing.T) {
	var many strings.Builder
	for i := range 40 {
		fmt.Fprintf(&many, `{"key_bits": 64, "payload": true, "min_keys": %d, "kernel": "pdq"},`, i)
	}
	for _, test := range [][2]string{
		{"cut short", version1[:len(version1)/2]},
		{"cut short", ""},
		{"line 2: invalid character", edited(`"version"`, `version`)},
		{"larger than 1 MiB", version1 + strings.Repeat(" ", maxBytes)},
		{"version 2, and this release reads up to version 1", edited(`"version": 1`, `"version": 2`)},
		{"version 9", `{"rules": {"of": "another shape"}, "version": 9}`},
		{`no "version"`, `{}`},
		{"names no CPU", `{"version": 1, "isa": "scalar"}`},
		{`unknown instruction set "sve"`, edited(`"avx512"`, `"sve"`)},
		{"rule 5: kernel quick-avx512 needs avx512", edited(`"avx512"`, `"avx2"`)},
		{`rule 1: unknown kernel "bogo"`, edited(`"pdq"`, `"bogo"`)},
		{"rule 1: key_bits is 12", edited(`"key_bits": 8`, `"key_bits": 12`)},
		{"rule 1: min_keys is 4", edited(`"min_keys": 0`, `"min_keys": 4`)},
		{"rule 4: min_keys is -5", edited(`500`, `-5`)},
		{"more than 32 rules", edited(`"rules": [`, `"rules": [`+many.String())},
		{"rule 6: split_bits is 13, outside 3 to 12", edited(`"split_bits": 7`, `"split_bits": 13`)},
		{"block_groups is 0", edited(`"block_groups": 8`, `"block_groups": 0`)},
		{"rule 6: " + recipe.Stages[0].Name + ` is "bogo"`, edited(`"params"`, `"stages": {"`+recipe.Stages[0].Name+`": "bogo"}, "params"`)},
		{"split_bits: json", edited(`"split_bits": 7`, `"split_bits": 7.5`)},
	} {
		path := filepath.Join(t.TempDir(), "mine.json")
		write(t, path, test[1])
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), test[0]) || !strings.Contains(err.Error(), "mine.json") {
			t.Errorf("got %v, want %q", err, test[0])
		}
	}
	if _, err := Load(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder gives %v", err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestLookUpOrder(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	t.Setenv("LANESORT_PROFILE", "")
	host, shipped := wantVersion1.CPU, fstest.MapFS{}
	expect := func(host CPU, isa, source string, refused ...string) {
		t.Helper()
		l := find(host, isa, shipped)
		if !strings.Contains(l.Source, source) || len(l.Refused) != len(refused) || (l.Profile == nil) != (source == "defaults") {
			t.Fatalf("found %+v, want %q after %q", l, source, refused)
		}
		for i, reason := range refused {
			if !strings.Contains(l.Refused[i].Error(), reason) {
				t.Errorf("refused with %v, want %q", l.Refused[i], reason)
			}
		}
	}

	shipped["amd64-example-70-3-avx512.json"] = &fstest.MapFile{Data: []byte(edited(`"family": 7`, `"family": 70`))}
	expect(host, "avx512", "defaults")
	sibling := edited(`"model": 3`, `"model": 4`)
	shipped["amd64-example-7-4-avx512.json"] = &fstest.MapFile{Data: []byte(sibling)}
	expect(host, "avx512", "family")
	shipped[wantVersion1.FileName()] = &fstest.MapFile{Data: []byte(version1)}
	expect(host, "avx512", "model")
	expect(host, "avx2", "defaults")

	// Unlike nodes that share a home folder each find their own.
	other := must(Parse([]byte(sibling)))
	write(t, filepath.Join(must(UserDir()), other.FileName()), sibling)
	expect(host, "avx512", "embedded")
	own := filepath.Join(must(UserDir()), wantVersion1.FileName())
	write(t, own, version1)
	expect(host, "avx512", `7-3-avx512.json"`)
	expect(other.CPU, "avx512", `7-4-avx512.json"`)

	named := filepath.Join(home, "named.json")
	t.Setenv("LANESORT_PROFILE", named)
	expect(host, "avx512", `7-3-avx512.json"`, "named.json")
	write(t, named, version1)
	expect(host, "avx512", "LANESORT_PROFILE")
	expect(host, "avx2", "defaults", "quick-avx512 needs avx512")

	folder := filepath.Join(home, "folder")
	t.Setenv("LANESORT_PROFILE", folder)
	write(t, filepath.Join(folder, other.FileName()), sibling)
	expect(other.CPU, "avx512", `7-4-avx512.json", named by LANESORT_PROFILE`)
	expect(host, "avx512", `7-3-avx512.json"`, "has no amd64-example-7-3-avx512.json")
	write(t, filepath.Join(folder, wantVersion1.FileName()), sibling)
	expect(host, "avx512", `7-3-avx512.json"`, "family 7 model 4, and this is")

	t.Setenv("LANESORT_PROFILE", named)
	write(t, named, sibling)
	write(t, own, "{")
	expect(host, "avx512", "embedded", "family 7 model 4, and this is", "cut short")
}

func TestAHomeThatCannotBeEnteredHoldsNoProfile(t *testing.T) {
	t.Setenv("LANESORT_PROFILE", "")
	locked, file := filepath.Join(t.TempDir(), "locked"), filepath.Join(t.TempDir(), "file")
	write(t, file, "")
	if err := os.Mkdir(locked, 0); err != nil {
		t.Fatal(err)
	}
	// Permissions do not stop the superuser, but a name that is too long does.
	for _, home := range []string{locked, file, filepath.Join(t.TempDir(), strings.Repeat("x", 300))} {
		for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
			t.Setenv(variable, home)
		}
		if l := find(wantVersion1.CPU, "avx512", fstest.MapFS{}); l.Profile != nil || l.Refused != nil {
			t.Errorf("in %s: %+v", home, l)
		}
	}
}

func TestEmbeddedProfilesAreValidAndRightlyNamed(t *testing.T) {
	for _, name := range must(fs.Glob(embedded, "*")) {
		if p, err := Parse(must(embedded.ReadFile(name))); err != nil || p.FileName() != name {
			t.Errorf("%s: %+v, %v", name, p, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data)
		if err != nil {
			return
		}
		again, err := Parse(must(json.Marshal(p)))
		if err != nil || len(again.Rules) != len(p.Rules) || !filepath.IsLocal(p.FileName()) {
			t.Errorf("%+v, named %q, comes back as %+v, %v", p, p.FileName(), again, err)
		}
	})
}
