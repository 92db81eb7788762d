package jsonfield

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const row = ` {"a": {"b": -1.5e3, "bc": [true, {"d": "x\"y"}]}, "e.f": {"g": null}, "\u0068": 1, "i": 1, "i": 2}` + "\r\n"
	for path, want := range map[string]string{
		"a.b": "-1.5e3", "a.bc.0": "true", "a.bc.1.d": `"x\"y"`, "e.f.g": "null", "h": "1", "i": "2", "b": "", "a.b.c": "", "e": "", "a.": "", "ab": "",
	} {
		if got, isJSON := Find([]byte(row), path); string(got) != want || !isJSON {
			t.Errorf("%s: got %q, %v; want %q", path, got, isJSON, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	const seeds = `{"a":"\u00e9\n"} {"a":[1,{}],"b":-0.1E+2} {"a":1,} {"a"1} {"a":01} {"a":1. [1,]
		"\x" "\u12" nul {"a":1}} {"a":"longer_than_a_word}`
	for seed := range strings.FieldsSeq(seeds) {
		f.Add(seed)
	}
	f.Add(strings.Repeat("[", maxDepth+1) + strings.Repeat("]", maxDepth+1))
	f.Fuzz(func(t *testing.T, text string) {
		got, isJSON := Find([]byte(text), "a")
		if isJSON != json.Valid([]byte(text)) {
			t.Fatalf("%q is JSON: %v, but package json disagrees", text, isJSON)
		}
		var object map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &object) == nil && string(got) != string(object["a"]) {
			t.Errorf("%q: got %q, want %q", text, got, object["a"])
		}
	})
}
