//go:build peers

package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/race"
)

// commands times whole programs, from start to exit and on all cores, as they sort the
// file "in" of a folder into the file "out".
type commands struct {
	dir                           string
	python, enginesPython, mpirun string
	build                         func() error
}

func newCommands(dir, python, enginesPython, mpirun string) *commands {
	c := &commands{dir: dir, python: python, enginesPython: enginesPython, mpirun: mpirun}
	build := func(path, tags string) error {
		command := exec.Command("go", "build", "-tags", tags, "-o", path, "github.com/lanesort/lanesort/cmd/lanesort")
		command.Stderr = os.Stderr
		return command.Run()
	}
	c.build = sync.OnceValue(func() error { return errors.Join(build(c.lanesort(false), ""), build(c.lanesort(true), "mpi")) })
	return c
}

// lanesort returns the path of the command. Only a contest with ranks uses the one with MPI,
// whose libraries take long to load.
func (c *commands) lanesort(hasMPI bool) string {
	if hasMPI {
		return filepath.Join(c.dir, "lanesort-mpi")
	}
	return filepath.Join(c.dir, "lanesort")
}

// A program is a command line.
type program struct {
	name string
	args []string
}

// A fileSort is the work of one contest.
type fileSort struct {
	name      string
	items     int
	extension string
	write     func(w io.Writer, n int, r *rand.Rand) error
	flags     string    // of lanesort
	peers     []program // the first one's output must be the same as ours
	same      func(ours, theirs string) error
	// replaces has the output exist beforehand, which makes lanesort flush it to disk.
	replaces bool
	// parts, if it is not 0, is the number of inputs, each of which is sorted beforehand by its lines.
	parts  int
	hasMPI bool
}

func (c *commands) comparison(s fileSort) comparison {
	start := func(r *rand.Rand) (harness.Contest, error) {
		dir := filepath.Join(c.dir, "work") // of one contest at a time, since the files are large
		if err := errors.Join(c.build(), os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return harness.Contest{}, err
		}
		for _, name := range s.inputs() {
			if err := c.writeInput(s, filepath.Join(dir, name), r); err != nil {
				return harness.Contest{}, err
			}
		}
		return c.contest(s, dir), nil
	}
	return comparison{name: "command/" + s.name, start: start, isSlow: true}
}

func (s fileSort) inputs() []string {
	if s.parts == 0 {
		return []string{"in" + s.extension}
	}
	var names []string
	for part := range s.parts {
		names = append(names, fmt.Sprint("in", part, s.extension))
	}
	return names
}

func (c *commands) writeInput(s fileSort, path string, r *rand.Rand) error {
	in, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := errors.Join(s.write(in, s.items/max(s.parts, 1), r), in.Sync(), in.Close()); err != nil || s.parts == 0 {
		return err
	}
	return exec.Command(c.lanesort(false), "sort", "-q", "--lines", path, "-o", path).Run()
}

// commandLine returns that of lanesort, with some further flags.
func (c *commands) commandLine(s fileSort, flags string) []string {
	return slices.Concat([]string{c.lanesort(s.hasMPI), "sort", "-q", "-o", "out" + s.extension}, s.inputs(), strings.Fields(flags))
}

func (c *commands) contest(s fileSort, dir string) harness.Contest {
	ours := program{ourName, c.commandLine(s, s.flags)}
	programs := append([]program{ours}, s.peers...)
	contest := contestOf(race.Heat{}, s.items, 1)
	contest.PeakBytes = make([]int64, len(programs))

	out, kept := filepath.Join(dir, "out"+s.extension), 0
	keptPath := func(i int) string { return filepath.Join(dir, fmt.Sprint("kept", i, s.extension)) }
	for i, p := range programs {
		run := func() (time.Duration, error) {
			if s.replaces {
				if err := os.WriteFile(out, nil, 0o600); err != nil {
					return 0, err
				}
			}
			elapsed, peak, err := p.run(dir)
			contest.PeakBytes[i] = max(contest.PeakBytes[i], peak)
			return elapsed, err
		}
		// The first outputs of lanesort and the first peer are compared. Others are only removed.
		check := func() error {
			if i > 1 || kept == 2 {
				return os.Remove(out)
			}
			err := os.Rename(out, keptPath(i))
			if kept++; err != nil || kept < 2 {
				return err
			}
			return errors.Join(s.same(keptPath(0), keptPath(1)), os.Remove(keptPath(0)), os.Remove(keptPath(1)))
		}
		contest.Contestants = append(contest.Contestants, race.Contestant{Name: p.name, Run: run, Check: check})
	}
	return contest
}

// run returns the time and the peak memory of a program. It reads the peak while that
// runs, since the one reported at its exit starts from the peak of this process.
func (p program) run(dir string) (elapsed time.Duration, peak int64, err error) {
	path, err := exec.LookPath(p.args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return 0, 0, err
	}
	command := exec.Command(path, p.args[1:]...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), "LC_ALL=C"), os.Stderr
	start := time.Now()
	if err := command.Start(); err != nil {
		return 0, 0, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			return time.Since(start), peak, err
		case <-time.After(20 * time.Millisecond):
			peak = max(peak, peakOf(strconv.Itoa(command.Process.Pid)))
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakOf returns the sum of the peaks of a process and its children, such as the ranks of mpirun.
func peakOf(pid string) int64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	match := highWaterMark.FindSubmatch(status)
	if match == nil {
		return 0 // it has just ended
	}
	kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
	peak := kibibytes << 10
	children, _ := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children")
	for child := range strings.FieldsSeq(string(children)) {
		peak += peakOf(child)
	}
	return peak
}
