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

	"github.com/lanesort/lanesort/internal/measure/race"
)

// commands times whole programs, from start to exit and on all cores, as they sort the
// file "in" of a folder into the file "out".
type commands struct {
	pool
	python, enginesPython string
	build                 func() error
	peaks                 []*peaks
}

func newCommands(python, enginesPython string) (*commands, error) {
	p, err := newPool()
	c := &commands{pool: p, python: python, enginesPython: enginesPython}
	c.build = sync.OnceValue(func() error {
		build := exec.Command("go", "build", "-o", c.lanesort(), "github.com/lanesort/lanesort/cmd/lanesort")
		build.Stderr = os.Stderr
		return build.Run()
	})
	return c, err
}

func (c *commands) lanesort() string { return filepath.Join(c.dir, "lanesort") }

// A program is a command line.
type program struct {
	name string
	args []string
}

// A fileSort is the work of one row.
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

	target, firstTarget target
	maxPeak             int64 // bytes; 0 for no target
}

// peaks are the most memory that each program of a row has had.
type peaks struct {
	fileSort
	names []string
	bytes []int64
}

func (c *commands) row(s fileSort) row {
	start := func(r *rand.Rand) (contest, error) {
		dir := filepath.Join(c.dir, "work") // of one row at a time, since the files are large
		if err := errors.Join(c.build(), os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return contest{}, err
		}
		in, err := os.Create(filepath.Join(dir, "in"+s.extension))
		if err != nil {
			return contest{}, err
		}
		err = errors.Join(s.write(in, s.items, r), in.Sync(), in.Close())
		return contest{c.heat(s, dir), s.items}, err
	}
	return row{name: "command/" + s.name, target: s.target, stdTarget: s.firstTarget, start: start}
}

func (c *commands) heat(s fileSort, dir string) (heat race.Heat) {
	ours := program{ourName, append([]string{c.lanesort(), "sort", "-q", "in" + s.extension, "-o", "out" + s.extension}, strings.Fields(s.flags)...)}
	programs := append([]program{ours}, s.peers...)
	seen := &peaks{fileSort: s, bytes: make([]int64, len(programs))}
	c.peaks = append(c.peaks, seen)

	out, kept := filepath.Join(dir, "out"+s.extension), 0
	keptPath := func(i int) string { return filepath.Join(dir, fmt.Sprint("kept", i, s.extension)) }
	for i, p := range programs {
		seen.names = append(seen.names, p.name)
		run := func() (time.Duration, error) {
			if s.replaces {
				if err := os.WriteFile(out, nil, 0o600); err != nil {
					return 0, err
				}
			}
			elapsed, peak, err := p.run(dir)
			seen.bytes[i] = max(seen.bytes[i], peak)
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
		heat.Contestants = append(heat.Contestants, race.Contestant{Name: p.name, Run: run, Check: check})
	}
	return heat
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

func (c *commands) printPeaks(out io.Writer) {
	for _, row := range c.peaks {
		var figures []string
		for i, name := range row.names {
			figures = append(figures, fmt.Sprint(name, " ", row.bytes[i]>>20))
		}
		line := fmt.Sprintf("command/%s: peak MiB: %s", row.name, strings.Join(figures, ", "))
		if verdict := "met"; row.maxPeak > 0 {
			if row.bytes[0] > row.maxPeak {
				verdict = "missed"
			}
			line += fmt.Sprintf("; target %d  %s", row.maxPeak>>20, verdict)
		}
		fmt.Fprintln(out, line)
	}
}
