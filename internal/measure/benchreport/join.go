package benchreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// Join makes one report of several. Where they share a case, the last one's row is kept,
// unless it had more ranks than cores and an earlier one did not.
func Join(reports []*results.Report) (*results.Report, error) {
	if len(reports) == 1 {
		return reports[0], nil
	}
	var runs []results.Report
	var rows []results.Row
	for _, r := range reports {
		if r.Input != reports[0].Input {
			return nil, fmt.Errorf("runs on different keys make no table: one had %s, and another %s", keysOf(reports[0]), keysOf(r))
		}
		for _, row := range r.Rows {
			row.Run = len(runs) + max(row.Run, 1)
			rows = append(rows, row)
		}
		runs = append(runs, runsOf(r)...)
	}
	joined := slices.MaxFunc(runs, func(a, b results.Report) int { return cmp.Compare(a.Cores, b.Cores) })
	joined.Runs = runs
	for _, kin := range groupBy(rows, familyOf) {
		slices.SortStableFunc(kin, func(a, b results.Row) int { return cmp.Compare(a.Ranks, b.Ranks) })
		for _, repeats := range groupBy(kin, slotOf) {
			joined.Rows = append(joined.Rows, latest(repeats)...)
		}
	}
	return &joined, nil
}

func keysOf(r *results.Report) string {
	if r.Input == "" {
		return "generated keys"
	}
	return fmt.Sprintf("the input %q", r.Input)
}

// runsOf returns the runs that r joins, or r itself, without rows.
func runsOf(r *results.Report) []results.Report {
	if len(r.Runs) > 0 {
		return r.Runs
	}
	run := *r
	run.Rows = nil
	return []results.Report{run}
}

// A slot is the place in a family that one run fills. A contest is one slot, since its
// rows are compared round by round.
type slot struct {
	algorithm string
	ranks     int
}

func slotOf(row results.Row) slot {
	if isOfContest(row) {
		return slot{}
	}
	return slot{row.Algorithm, row.Ranks}
}

// latest returns the rows of the run that gets a slot.
func latest(rows []results.Row) []results.Row {
	best := rows[0]
	for _, row := range rows {
		if best.Oversubscribed || !row.Oversubscribed {
			best = row
		}
	}
	return slices.DeleteFunc(rows, func(row results.Row) bool { return row.Run != best.Run })
}

// Differences returns a sentence that says how the machines of a report's runs
// differ, or nothing if they differ only in their numbers of hosts and cores.
func Differences(r *results.Report) string {
	var differing []string
	compare := func(what string, runs []results.Report, describe func(*results.Report) string) {
		if slices.ContainsFunc(runs, func(run results.Report) bool { return describe(&run) != describe(&runs[0]) }) {
			differing = append(differing, what)
		}
	}
	compare("processor", r.Runs, eachSetup(func(s results.Setup) string { return fmt.Sprint(s.CPU, s.CPU.Brand) }))
	compare("instruction set", r.Runs, eachSetup(func(s results.Setup) string { return s.ISA }))
	compare("profile", r.Runs, eachSetup(func(s results.Setup) string { return s.Profile }))
	compare("version of lanesort", r.Runs, func(run *results.Report) string { return run.Lanesort })
	var onRanks []results.Report // a run on one core uses no MPI
	for i, run := range r.Runs {
		if slices.ContainsFunc(r.Rows, func(row results.Row) bool { return row.Run == i+1 && isDistributed(row) }) {
			onRanks = append(onRanks, run)
		}
	}
	compare("MPI", onRanks, transport)
	if len(differing) == 0 {
		return ""
	}
	return "the runs' machines differ in " + strings.Join(differing, ", ")
}

// eachSetup describes a run by the values that a field has among its ranks.
func eachSetup(field func(results.Setup) string) func(*results.Report) string {
	return func(run *results.Report) string {
		var values []string
		for _, s := range setupsOf(run) {
			values = append(values, field(s))
		}
		slices.Sort(values)
		return strings.Join(slices.Compact(values), "\n")
	}
}
