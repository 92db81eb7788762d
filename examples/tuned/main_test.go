package main

import (
	"io/fs"
	"path"
	"testing"

	format "github.com/lanesort/lanesort/tuning-profiles"
)

func TestProfilesAreValidAndRightlyNamed(t *testing.T) {
	names, err := fs.Glob(profiles, "profiles/*")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %q, %v", names, err)
	}
	for _, name := range names {
		if p, err := format.Load(name); err != nil || p.FileName() != path.Base(name) {
			t.Errorf("%s: %+v, %v", name, p, err)
		}
	}
}
