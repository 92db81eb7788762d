package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/race"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "keys.txt")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

var list = strings.Fields

func TestEveryContestantRunsEveryCase(t *testing.T) {
	report, err := Kernels(Config{Types: list("int8 float32"), Distributions: list("random-bits"), Sizes: []int64{50}, Rounds: 1})
	check(t, err)
	names := contestantNames()
	if len(report.Rows) != 2*2*len(names) {
		t.Fatalf("got %d rows", len(report.Rows))
	}
	for i, row := range report.Rows {
		name := names[i%len(names)]
		forced := name != registry && name != standard
		if row.Algorithm != name || forced && row.Kernel != name || row.Batch != race.BatchKeys/50 || badField(row) != "" {
			t.Errorf("row %d, of %s, is %+v", i, name, row)
		}
	}
}

func TestKernelsOnOwnKeys(t *testing.T) {
	path := fileWith(t, "title\n"+strings.Repeat("3\n1.5\nnan\n", 50))
	report, err := Kernels(Config{Input: path, Algorithms: list("registry"), Payloads: list("index"), Rounds: 1})
	check(t, err)
	if rows := report.Rows; len(rows) != 2 || rows[0].Keys != 100 || rows[1].Keys != 150 || rows[1].Type != "float64" ||
		report.Input != "keys.txt" || !strings.Contains(report.Note, "skipped") {
		t.Errorf("got %+v", report)
	}
}

func TestKernelsRefuse(t *testing.T) {
	three := fileWith(t, "3\n1\n2\n")
	for want, cfg := range map[string]Config{
		`unknown algorithm "bubble"`: {Algorithms: list("bubble")},
		`unknown type "int"`:         {Types: list("int")},
		`unknown distribution "x"`:   {Distributions: list("x")},
		`unknown payload "wide"`:     {Payloads: list("wide")},
		"dirdir is measured only on": {Algorithms: list("dirdir")},
		"scaling is measured only":   {Sweep: []int{2}},
		"1 keys is out of range":     {Sizes: []int64{1}},
		"want 2 to 2^40":             {Sizes: []int64{maxKeys + 1}},
		"rounds are out of range":    {Rounds: -1},
		"holds 1 key, too few":       {Input: fileWith(t, "1\n")},
		"holds only 3 keys":          {Input: three, Sizes: []int64{4}},
		"one or the other":           {Input: three, Distributions: list("zipf")},
		"only one type":              {Input: three, Types: list("int8 int16")},
	} {
		_, err := Kernels(cfg)
		wantError(t, err, want)
	}
}
