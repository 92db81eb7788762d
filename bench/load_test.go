package bench

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

// version1 must never be changed: it stands for the files that users have kept.
const version1 = "testdata/version1.json"

func TestVersion1LosesNothing(t *testing.T) {
	checkLosesNothing(t, version1)
	checkLosesNothing(t, "testdata/written-by-first-release.json")
	checkLosesNothing(t, "testdata/written-by-second-release.json")
}

func checkLosesNothing(t *testing.T, path string) {
	report, err := Load(path)
	check(t, err)
	written, err := json.Marshal(report)
	check(t, err)
	stored, err := os.ReadFile(path)
	check(t, err)
	var got, want any
	check(t, json.Unmarshal(written, &got))
	check(t, json.Unmarshal(stored, &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the file came back as %s", written)
	}
}

func TestLoad(t *testing.T) {
	stored, err := os.ReadFile(version1)
	check(t, err)
	edited := func(from, to string) string { return strings.Replace(string(stored), from, to, 1) }
	want, err := Load(version1)
	check(t, err)
	for _, content := range []string{"\ufeff" + string(stored), edited(`"batch"`, `"joules": [{}], "batch"`)} {
		if got, err := Load(fileWith(t, content)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q: got %+v, %v", content, got, err)
		}
	}
	for text, content := range map[string]string{
		"version 2, and this release reads up to version 1": `{"version": 2, "rows": "elsewhere"}`,
		`no "version"`:       `[1, 2]`,
		`no "rows"`:          `{"version": 1}`,
		"line 1: unexpected": "",
		"output of one run":  string(stored) + string(stored),
		`row 1: "median_ns"`: edited(`"median_ns"`, `"median"`),
		`row 1: "ranks"`:     edited(`"ranks": `, `"ranks": -`),
	} {
		_, err := Load(fileWith(t, content))
		wantError(t, err, text)
	}
}
