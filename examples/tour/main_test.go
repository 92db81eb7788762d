package main

import (
	"strings"
	"testing"
)

func TestTour(t *testing.T) {
	var out strings.Builder
	if err := tour(&out, 10_001); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"uint64  ", "float64 on 4 ranks", "URLs", "three columns", "Every result equals"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
