package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/measure/link"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A tuneJob is one rank's part in lanesort tune. Without mpirun it is the only rank.
type tuneJob struct {
	seat          seat
	output, input string // as the flags give them
	measure       func(old *profiles.Profile) (tuning, error)
	stdout        io.Writer
}

// A tuning is what one rank measured.
type tuning struct {
	Profile *profiles.Profile
	Report  string
}

// run tunes each kind of CPU once, and writes nothing unless all of them succeed.
func (j tuneJob) run(c *comm.Comm) error {
	seats, err := allgatherJSON(c, j.seat)
	if err != nil {
		return err
	}
	paths, err := j.pathsToWrite(c.Rank(), seats)
	if err := c.Agree(err); err != nil {
		return err
	}
	old, err := j.profileToReplace(c, paths)
	if err != nil {
		return err
	}
	network, err := link.Measure(c)
	if err != nil {
		return err
	}
	tunings, err := j.takeTurns(c, turnsOf(seats), old)
	if err != nil {
		return err
	}
	if err := c.Agree(saveAll(tunings, network, paths)); err != nil {
		return err
	}
	written, err := allgatherJSON(c, slices.Collect(maps.Values(paths)))
	if err != nil {
		return err
	}
	if c.Rank() == 0 {
		_, err = io.WriteString(j.stdout, tuneReport(seats, tunings, network, slices.Concat(written...)))
	}
	return c.Agree(err)
}

// oldProfiles are those that one rank will replace, by kind.
type oldProfiles map[string]*profiles.Profile

// profileToReplace returns the profile for this rank's kind that lies where the new one will go, or
// nil. Only the ranks that write can see those files. If they have several, the latest counts.
func (j tuneJob) profileToReplace(c *comm.Comm, paths map[string]string) (*profiles.Profile, error) {
	own := oldProfiles{}
	for kind, path := range paths {
		own[kind] = oldProfile(path, kind)
	}
	all, err := allgatherJSON(c, own)
	var latest *profiles.Profile
	for _, byKind := range all {
		if p := byKind[j.seat.Kind]; p != nil && (latest == nil || tunedAt(p).After(tunedAt(latest))) {
			latest = p
		}
	}
	return latest, err
}

func tunedAt(p *profiles.Profile) time.Time { return cmp.Or(p.Tuned, new(profiles.Tuning)).At }

// takeTurns returns the tuning of every rank, which is empty for those that had no turn.
func (j tuneJob) takeTurns(c *comm.Comm, turns [][]int, old *profiles.Profile) ([]tuning, error) {
	var own tuning
	for _, tuners := range turns {
		var failure error
		if slices.Contains(tuners, c.Rank()) {
			own, failure = j.measure(old)
		}
		if err := sleepUntilArrived(c, tuners); err != nil {
			return nil, err
		}
		if err := c.Agree(failure); err != nil {
			return nil, err
		}
	}
	return allgatherJSON(c, own)
}

func tuneReport(seats []seat, tunings []tuning, network *profiles.Network, written []string) string {
	var text strings.Builder
	for rank, t := range tunings {
		switch {
		case t.Profile == nil:
		case len(seats) == 1:
			text.WriteString(t.Report)
		default:
			fmt.Fprintf(&text, "Rank %d on host %q tuned %s:\n\n%s\n", rank, seats[rank].Host, seats[rank].Kind, t.Report)
		}
	}
	if network != nil {
		fmt.Fprintf(&text, "Between ranks, a message takes %.1f µs, and %.2f GB pass in a second.\n",
			network.LatencyNanoseconds/1e3, network.BytesPerSecond/1e9)
	}
	slices.Sort(written)
	for _, path := range slices.Compact(written) { // many hosts may have the same path
		fmt.Fprintf(&text, "Wrote %q.\n", path)
	}
	return text.String()
}
