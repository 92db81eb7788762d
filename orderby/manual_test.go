package orderby_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestRecipesAreFromTheExamples(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	examples := read("example_test.go") + read("../sortkernels/example_test.go")
	recipes := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(read("../docs/tables.md"), -1)
	if len(recipes) == 0 {
		t.Error("the manual has no recipes")
	}
	for _, recipe := range recipes {
		if !strings.Contains(examples, recipe[1]) {
			t.Errorf("no example has %s", recipe[1])
		}
	}
}
