package docs_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the folders of the diagram in architecture.md, from the bottom up.
var layers = [][]string{
	{"internal/machine"},
	{"internal/sorting", "asm", "tuning-profiles"},
	{"sortkernels", "orderby"},
	{"comm", "internal/ranks"},
	{"internal/runs", "extsort", "hypercube", "countingsort", "datamap", "dirdir", "schedule"},
	{"internal/files", "internal/measure"},
	{"bench", "tune"},
	{"cmd"},
	{"internal/testing", "examples", "docs"}, // which may import anything
}

func layerOf(t *testing.T, folder string) int {
	layer := slices.IndexFunc(layers, func(roots []string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(folder+"/", root+"/") })
	})
	if layer < 0 {
		t.Errorf("%s is in no layer", folder)
	}
	return layer
}

func TestImportsRunDownwards(t *testing.T) {
	const module = "github.com/lanesort/lanesort/"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("listing the packages: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		own := layerOf(t, importer)
		for _, path := range paths[1:] {
			if imported, isOurs := strings.CutPrefix(path, module); isOurs && layerOf(t, imported) > own {
				t.Errorf("%s imports %s, which is above it", importer, imported)
			}
		}
	}
}
