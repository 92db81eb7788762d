//go:build peers

package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/benchreport"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/results"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

// Unless -rounds says otherwise, a contest gets usualRounds: the fewest whose quartiles
// survive an interrupted one. A slow one gets the fewest that show noise at all, and a
// quick one goes on to mostRounds while it has taken under contestTime.
const (
	slowRounds, usualRounds, mostRounds = 3, 5, 9
	contestTime                         = 500 * time.Millisecond
)

// A team is the caller's place among the processes of a run.
type team struct {
	seats      harness.Cluster // only rank 0 has them
	rank, size int
}

// onRoot returns w on rank 0, and elsewhere discards.
func (t team) onRoot(w io.Writer) io.Writer {
	if t.rank > 0 {
		return io.Discard
	}
	return w
}

// run measures the chosen comparisons, and has rank 0 print and store the report. Versions
// is called last, when it is known which peers were needed.
func (o options) run(t team, all []comparison, versions func() []string) error {
	chosen := slices.DeleteFunc(all, func(c comparison) bool { return !o.chooses(c) })
	if o.listOnly {
		for _, c := range chosen {
			fmt.Fprintln(t.onRoot(os.Stdout), c.name)
		}
		return nil
	}
	report := harness.NewReport(o.seed, t.seats)
	err := o.measureAll(t, chosen, report) // what was measured before an error is still stored
	if t.rank > 0 || len(report.Rows) == 0 {
		return err
	}
	report.Peers = append([]string{"Highway " + vqsortVersion()}, versions()...)
	return errors.Join(err, o.publish(report, t))
}

func (o options) measureAll(t team, chosen []comparison, report *results.Report) error {
	progress := t.onRoot(os.Stderr)
	for i, c := range chosen {
		fmt.Fprintf(progress, "%4.0f s  %d of %d  %s\n", time.Since(report.Started).Seconds(), i+1, len(chosen), c.name)
		rows, err := o.measure(t, c)
		if errors.Is(err, workload.ErrNoText) {
			fmt.Fprintf(progress, "%s is SKIPPED: %v\n", c.name, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		report.Rows = append(report.Rows, rows...)
	}
	return nil
}

func (o options) measure(t team, c comparison) ([]results.Row, error) {
	// Each contest starts from the seed, so that its keys do not depend on which others run.
	contest, err := c.start(rand.New(rand.NewPCG(o.seed, uint64(t.rank))))
	if err != nil {
		return nil, err
	}
	contest.Name, contest.Ranks = c.name, t.size
	runtime.GC() // now, rather than during a timing

	schedule := race.Schedule{Rounds: usualRounds}
	switch {
	case o.rounds > 0:
		schedule.Rounds = o.rounds
	case c.isSlow:
		schedule.Rounds = slowRounds
	case t.size == 1: // ranks must not go by their own clocks
		schedule.MaxRounds, schedule.Deadline = mostRounds, time.Now().Add(contestTime)
	}
	rows, err := contest.Measure(schedule)
	for i := range rows {
		rows[i].Oversubscribed = t.seats.Oversubscribed()
	}
	return rows, err
}

// publish names the stored report by its time, so that a later run sorts after an earlier one.
func (o options) publish(report *results.Report, t team) error {
	if err := os.MkdirAll(o.results, 0o777); err != nil {
		return err
	}
	path := filepath.Join(o.results, fmt.Sprintf("%s-on-%d.json", report.Started.Format("20060102-150405"), t.size))
	if _, err := (benchreport.Output{Format: benchreport.JSON, Path: path}).Write(os.Stdout, report); err != nil {
		return err
	}
	defer log.Print("stored in ", path)
	return benchreport.Table.Write(os.Stdout, report)
}
