//go:build peers

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// firstRelease is the commit that short distributed sorts are compared with.
const firstRelease = "b8a20df"

// errUnavailable is wrapped by the error of a row that cannot run here.
var errUnavailable = errors.New("it cannot run here")

// releaseRow times short sorts on two ranks beside the first release. One program is
// built against each, and each turn is an MPI job of its own, since idle ranks spin.
func releaseRow(mpirun string, builds pool) row {
	const keys, sorts = 1000, 2000 // a turn then takes about as long as its launch
	return row{name: "hypercube/1e3", target: everywhere(3), start: func(r *rand.Rand) (contest, error) {
		if _, err := exec.LookPath(mpirun); err != nil {
			return contest{}, fmt.Errorf("%w: %w", errUnavailable, err)
		}
		ours, theirs, err := buildSmallSorts(builds.dir)
		if err != nil {
			return contest{}, err
		}
		var seed uint64
		deal := func() error {
			seed = r.Uint64()
			return nil
		}
		launch := func(program string) timing {
			return func() (time.Duration, error) {
				out, err := output("", mpirun, "-np", "2", program, fmt.Sprint("-keys=", keys), fmt.Sprint("-sorts=", sorts), fmt.Sprint("-seed=", seed))
				if err != nil {
					return 0, err
				}
				ns, err := strconv.ParseInt(out, 10, 64)
				return time.Duration(ns), err
			}
		}
		return versus(keys*sorts, deal, launch(ours), firstRelease, launch(theirs)), nil
	}}
}

// buildSmallSorts builds smallsort in dir, against the working tree and against the first release.
func buildSmallSorts(dir string) (ours, theirs string, err error) {
	const program = "./bench/peers/smallsort"
	archive, tree := filepath.Join(dir, "release.tar"), filepath.Join(dir, "release")
	root, err := output("", "git", "rev-parse", "--show-toplevel")
	if err == nil {
		_, err = output(root, "git", "archive", "--prefix=release/", "-o", archive, firstRelease)
	}
	if err != nil {
		return "", "", fmt.Errorf("%w, without the history of the repository: %w", errUnavailable, err)
	}
	if _, err := output(dir, "tar", "-xf", archive); err != nil {
		return "", "", err
	}
	if err := os.CopyFS(filepath.Join(tree, program), os.DirFS(filepath.Join(root, program))); err != nil {
		return "", "", err
	}
	build := func(module, binary string) error {
		// Without -trimpath, the cache would miss whenever the folder has a new name.
		_, err := output(module, "go", "build", "-trimpath", "-tags", "peers mpi", "-o", binary, program)
		return err
	}
	ours, theirs = filepath.Join(dir, "ours"), filepath.Join(dir, "theirs")
	return ours, theirs, errors.Join(build(root, ours), build(tree, theirs))
}

// output runs a program in dir, and returns what it prints.
func output(dir, program string, args ...string) (string, error) {
	var complaint strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &complaint
	command.Env = append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
