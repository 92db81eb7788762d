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
	dir                   string
	python, enginesPython string
	build                 func() error
}

func newCommands(dir, python, enginesPython string) *commands {
	c := &commands{dir: dir, python: python, enginesPython: enginesPython}
	c.build = sync.OnceValue(func() error {
		build := exec.Command("go", "build", "-o", c.lanesort(), "github.com/lanesort/lanesort/cmd/lanesort")
		build.Stderr = os.Stderr
		return build.Run()
	})
	return c
}

func (c *commands) lanesort() string { return filepath.Join(c.dir, "lanesort") }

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
}

func (c *commands) comparison(s fileSort) comparison {
	start := func(r *rand.Rand) (harness.Contest, error) {
		dir := filepath.Join(c.dir, "work") // of one contest at a time, since the files are large
		if err := errors.Join(c.build(), os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return harness.Contest{}, err
		}
		in, err := os.Create(filepath.Join(dir, "in"+s.extension))
		if err != nil {
			return harness.Contest{}, err
		}
		err = errors.Join(s.write(in, s.items, r), in.Sync(), in.Close())
		return c.contest(s, dir), err
	}
	return comparison{name: "command/" + s.name, start: start, isSlow: true}
}

func (c *commands) contest(s fileSort, dir string) harness.Contest {
	ours := program{ourName, append([]string{c.lanesort(), "sort", "-q", "in" + s.extension, "-o", "out" + s.extension}, strings.Fields(s.flags)...)}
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
			peak = max(peak, peakOf(command.Process.Pid))
		}
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func peakOf(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := highWaterMark.FindSubmatch(status)
	if match == nil {
		return 0 // it has just ended
	}
	kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return kibibytes << 10
}
