package invocation

import (
	"fmt"
	"path/filepath"

	"github.com/lanesort/lanesort/internal/files/stream"
)

// A Path is the name of a file, and where that leads from this process's working folder.
type Path struct {
	Name     string
	Resolved string
}

// PathOf resolves the folder of a name, which may be empty or [stream.Stdio]. The last
// element stays even if it is a link, since its extension decides the format.
func PathOf(name string) Path {
	if name == "" || name == stream.Stdio {
		return Path{name, name}
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return Path{name, name}
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err != nil {
		return Path{name, absolute}
	}
	return Path{name, filepath.Join(folder, filepath.Base(absolute))}
}

// compareOutputs accepts one absolute name however it resolves, since hosts may mount a
// shared folder in different places and link to it.
func compareOutputs(own, first Path) error {
	switch {
	case own.Resolved == first.Resolved:
		return nil
	case own.Name != first.Name:
		return difference("--output", quote(own.Name), quote(first.Name))
	case filepath.IsAbs(own.Name):
		return nil
	default:
		return fmt.Errorf("--output %q leads to %q, but on rank 0 to %q: start all ranks in one folder, or give an absolute path",
			own.Name, own.Resolved, first.Resolved)
	}
}

// compareInputs accepts one name in different folders, since each host may have its own
// copy. It also accepts a file that some rank lacks, which is an error only if that rank
// comes to read it.
func compareInputs(own, first []Input) error {
	if len(own) != len(first) {
		return difference("the number of inputs", fmt.Sprint(len(own)), fmt.Sprint(len(first)))
	}
	for i, in := range own {
		if in.Name != first[i].Name && in.Resolved != first[i].Resolved {
			return difference("the input", quote(in.Name), quote(first[i].Name))
		}
		if err := in.compareContent(first[i]); err != nil {
			return err
		}
	}
	return nil
}
