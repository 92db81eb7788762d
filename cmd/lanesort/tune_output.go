package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/tune"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// pathsToWrite returns where a rank puts the profile of each kind that it writes.
// It finds out now, not after the tuning, if one cannot be written.
func (j tuneJob) pathsToWrite(rank int, seats []seat) (paths map[string]string, err error) {
	switch {
	case j.output != "" && rank == 0:
		paths, err = pathsOfOutput(j.output, kindsOf(seats))
	case j.output == "" && rank == slices.Index(seats, j.seat): // hosts need not share a config folder
		paths, err = pathsInConfigFolder(j.seat.Kind)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if isSameFile(path, j.input) {
			return nil, errors.New("the profile would replace the keys of --input")
		}
		f, err := atomicfile.Create(path)
		if err != nil {
			return nil, cannotWrite(path, err)
		}
		f.Discard()
	}
	return paths, nil
}

func pathsOfOutput(output string, kinds []string) (map[string]string, error) {
	info, err := os.Stat(output)
	switch {
	case err == nil && info.IsDir(), os.IsPathSeparator(output[len(output)-1]):
		return pathsInFolder(output, kinds)
	case len(kinds) > 1:
		return nil, fmt.Errorf("%q is one file, but the ranks need %d profiles (%s): give a folder, as -o DIR/",
			output, len(kinds), strings.Join(kinds, ", "))
	default:
		return map[string]string{kinds[0]: output}, nil
	}
}

func pathsInConfigFolder(kind string) (map[string]string, error) {
	folder, err := profiles.UserDir()
	if err != nil {
		return nil, fmt.Errorf("there is no config folder, so give -o FILE: %w", err)
	}
	return pathsInFolder(folder, []string{kind})
}

// pathsInFolder makes the folder if it is missing.
func pathsInFolder(folder string, kinds []string) (map[string]string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, cannotWrite(folder, err)
	}
	paths := map[string]string{}
	for _, kind := range kinds {
		paths[kind] = filepath.Join(folder, kind)
	}
	return paths, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %q: %w", path, atomicfile.Cause(err))
}

// saveAll writes the profiles whose kinds have a path.
func saveAll(tunings []tuning, network *profiles.Network, paths map[string]string) error {
	for _, t := range tunings {
		if t.Profile == nil {
			continue
		}
		if path, ok := paths[t.Profile.FileName()]; ok {
			t.Profile.Network = network
			if old := oldProfile(path, t.Profile.FileName()); old != nil && network == nil {
				t.Profile.Network = old.Network
			}
			if err := (&tune.Result{Profile: t.Profile}).Save(path); err != nil {
				return cannotWrite(path, err)
			}
		}
	}
	return nil
}

// oldProfile returns the profile at path, or nil if there is none for that kind of CPU.
// A broken one counts as none, so that tuning mends it.
func oldProfile(path, kind string) *profiles.Profile {
	old, err := profiles.Load(path)
	if err != nil || old.FileName() != kind {
		return nil
	}
	return old
}
