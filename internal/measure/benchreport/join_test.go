package benchreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// job returns a run on that many cores, with a row for each number of ranks.
func job(cores int, sweep ...int) *results.Report {
	r := &results.Report{Cores: cores, ISA: "avx2", MPI: "Open MPI"}
	for _, ranks := range sweep {
		row := sample().Rows[4]
		row.Ranks, row.Oversubscribed = ranks, ranks > cores
		r.Rows = append(r.Rows, row)
	}
	return r
}

func joined(t *testing.T, reports ...*results.Report) *results.Report {
	r, err := Join(reports)
	check(t, err)
	return r
}

func TestJobsMakeOneScalingTable(t *testing.T) {
	large, small, middle := job(16, 4, 16), job(2, 1, 2, 4), job(8, 2, 8)
	for _, r := range []*results.Report{joined(t, large, small, middle), joined(t, joined(t, large, small), middle)} {
		var got []string
		for _, row := range r.Rows {
			got = append(got, fmt.Sprint(row.Ranks, " from ", row.Run))
		}
		if want := "1 from 2, 2 from 3, 4 from 1, 8 from 3, 16 from 1"; strings.Join(got, ", ") != want || len(r.Runs) != 3 || r.Cores != 16 {
			t.Errorf("got %q of %d runs on %d cores, want %s", got, len(r.Runs), r.Cores, want)
		}
		if table := printed(t, "table", r); strings.Count(table, "Strong scaling") != 1 || !strings.Contains(table, "6.25%") || strings.Contains(table, "differ") {
			t.Errorf("want one table, with the efficiency of 16 ranks against 1, in\n%s", table)
		}
	}
}

func TestUnlikeMachinesAreNamed(t *testing.T) {
	other := job(4, 4)
	other.CPU.Model, other.MPI = 17, "MPICH"
	r := joined(t, job(2, 1, 2), other)
	if table := printed(t, "table", r); !strings.Contains(table, "machines differ in processor, MPI\n") {
		t.Errorf("no warning in\n%s", table)
	}
	if subtitle := Charts(r)[0].subtitle; !strings.Contains(subtitle, "machines differ") {
		t.Errorf("the chart says only %q", subtitle)
	}
	other.Input = "keys.npy"
	if _, err := Join([]*results.Report{job(2, 1), other}); err == nil || !strings.Contains(err.Error(), "keys.npy") {
		t.Errorf("joining runs on different keys gave %v", err)
	}
}

func contestOf(samples map[string][]float64) *results.Report {
	r := new(results.Report)
	for _, name := range []string{results.Lanesort, "vqsort", "NumPy"} {
		if ns := samples[name]; ns != nil {
			r.Rows = append(r.Rows, results.Row{Contest: "sort/1e6", Algorithm: name, Size: 1e6, Keys: 1e6, Ranks: 1, SamplesNs: ns, MedianNs: ns[0]})
		}
	}
	return r
}

func TestPeersAreComparedWithinRounds(t *testing.T) {
	earlier := contestOf(map[string][]float64{results.Lanesort: {10, 30, 20}, "vqsort": {30, 90, 60}, "NumPy": {20, 60, 40}})
	if table := printed(t, "table", earlier); !strings.Contains(table, "3.00x ") || !strings.Contains(table, "2.00x ") {
		t.Errorf("want steady leads over both peers in\n%s", table)
	}
	if c := Charts(earlier); len(c) != 1 || c[0].FileName != "peers-sort.svg" || !slices.Contains(textOf(t, c[0]), "2.00 over NumPy") {
		t.Errorf("got the charts %+v", c)
	}
	if name := parseGo(t, earlier)[3].Name.String(); name != "Peers/algorithm=vqsort/contest=sort_1e6/size=1000000" {
		t.Errorf("got the name %s", name)
	}

	// A peer that sat out the later run must not be compared with that run's rounds.
	later := contestOf(map[string][]float64{results.Lanesort: {10, 10, 10}, "vqsort": {5, 9, 7}})
	if s := Standings(joined(t, earlier, later).Rows); len(s) != 1 || len(s[0].Rivals) != 1 || s[0].Rivals[0].Lead.String() != "0.70?" {
		t.Errorf("got the standings %+v", s)
	}
}
