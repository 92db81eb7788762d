package engine

import (
	"fmt"
	"io/fs"

	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// ProfileName returns the name that the tuner gives to the profile for e.
func (e *Environment) ProfileName() string {
	return (&profiles.Profile{CPU: profiles.CPU(e.host), ISA: e.Target.Name}).FileName()
}

// ProfileIn reads the profile for e from a folder. It may lie at any depth, since
// an embed.FS keeps the path that it was given.
func (e *Environment) ProfileIn(folder fs.FS) (*profiles.Profile, error) {
	path, err := onlyFileNamed(folder, e.ProfileName())
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(folder, path)
	if err != nil {
		return nil, err
	}
	p, err := e.ParseProfile(data)
	if err != nil {
		return nil, fmt.Errorf("profile %q: %w", path, err)
	}
	return p, nil
}

func onlyFileNamed(folder fs.FS, name string) (string, error) {
	var paths []string
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == name {
			paths = append(paths, path)
		}
		return err
	})
	switch {
	case err != nil:
		return "", err
	case len(paths) == 0:
		return "", fmt.Errorf("the folder has no %s, the profile for this CPU", name)
	case len(paths) > 1:
		return "", fmt.Errorf("both %q and %q are for this CPU", paths[0], paths[1])
	default:
		return paths[0], nil
	}
}
