package tune

import (
	"flag"
	"fmt"
	"math/bits"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/recipe"
)

var update = flag.Bool("update", false, "rewrite the generated tables of docs/tuning.md")

func TestManualListsTheDeclarations(t *testing.T) {
	const path = "../docs/tuning.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	want := withTable(t, withTable(t, page, "stages", stageTable()), "parameters", paramTable())
	switch {
	case page == want:
	case *update:
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s is out of date: run go test ./tune -run Manual -update", path)
	}
}

// withTable replaces what lies between the markers of a table.
func withTable(t *testing.T, page, name, table string) string {
	begin, end := "<!-- generated: "+name+" -->\n", "<!-- end: "+name+" -->\n"
	before, rest, _ := strings.Cut(page, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("the page lacks %q or %q", begin, end)
	}
	return before + begin + "\n" + table + "\n" + end + after
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func code(name string) string {
	if name == "" {
		return ""
	}
	return "`" + name + "`"
}

func stageTable() string {
	var table strings.Builder
	table.WriteString(row("Stage", "Implementation", "Meaning", "Only for") + "|---|---|---|---|\n")
	for _, stage := range recipe.Stages {
		table.WriteString(row(code(stage.Name), "", stage.Meaning+":", ""))
		for _, i := range stage.Implementations {
			var limits []string
			for _, t := range i.Targets {
				limits = append(limits, t.Name)
			}
			for _, wordBytes := range i.WordBytes {
				limits = append(limits, fmt.Sprintf("%d-bit words", 8*wordBytes))
			}
			table.WriteString(row("", code(i.Name), i.Meaning, strings.Join(limits, ", ")))
		}
	}
	return table.String()
}

func paramTable() string {
	var table strings.Builder
	table.WriteString(row("Parameter", "Range", "Meaning", "Belongs to") + "|---|---|---|---|\n")
	for _, p := range recipe.Params {
		table.WriteString(row(code(p.Name), limit(p.Min)+" to "+limit(p.Max), p.Meaning, code(p.Trial.With)))
	}
	return table.String()
}

// limit writes a long power of two as one.
func limit(n int) string {
	if n >= 1000 && bits.OnesCount(uint(n)) == 1 {
		return fmt.Sprintf("2^%d", bits.TrailingZeros(uint(n)))
	}
	return strconv.Itoa(n)
}
