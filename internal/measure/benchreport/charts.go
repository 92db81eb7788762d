package benchreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// Charts returns the charts of a report.
func Charts(r *results.Report) []Chart {
	set := chartSet{report: r, taken: map[string]int{}}
	ofSuites := slices.DeleteFunc(slices.Clone(r.Rows), isOfContest)
	for _, rows := range groupBy(ofSuites, func(row results.Row) [3]string { return [...]string{row.Scaling, row.Type, row.Distribution} }) {
		if isDistributed(rows[0]) {
			set.addDistributed(rows)
		} else {
			set.addKernels(rows)
		}
	}
	for _, rows := range groupBy(r.Rows, workOf) {
		if standings := Standings(rows); len(standings) > 0 {
			set.add("peers-"+workOf(rows[0]), LeadChart(r, "Beside the fastest peer: "+label(workOf(rows[0])), standings))
		}
	}
	return set.charts
}

// workOf returns the first part of the name of a row's contest.
func workOf(row results.Row) string {
	work, _, _ := strings.Cut(row.Contest, "/")
	return work
}

// A chartSet collects the charts of one report.
type chartSet struct {
	report *results.Report
	charts []Chart
	taken  map[string]int // how often each file name has been asked for
}

func (s *chartSet) add(name string, c Chart) {
	name = slug(fmt.Sprintf("%.100s", name)) // well within what any file system allows
	folded := strings.ToLower(name)          // some file systems ignore case
	if s.taken[folded]++; s.taken[folded] > 1 {
		name += fmt.Sprint(".", s.taken[folded])
	}
	c.FileName = name + ".svg"
	s.charts = append(s.charts, c)
}

// addOfKeys adds a chart whose name and title end in the kind of keys that a row has.
func (s *chartSet) addOfKeys(row results.Row, name, title string, content content) {
	title = fmt.Sprintf("%s: %s, %s", title, label(row.Type), label(cmp.Or(s.report.Input, row.Distribution)))
	s.add(fmt.Sprintf("%s-%s-%s", name, row.Type, row.Distribution), Chart{title: title, subtitle: machine(s.report, row), content: content})
}

// addLines leaves out a chart whose points would all stand in one column.
func (s *chartSet) addLines(t throughput, name, title string) {
	if len(groupBy(t.rows, t.x)) > 1 {
		s.addOfKeys(t.rows[0], name, title, t)
	}
}

func (s *chartSet) addKernels(rows []results.Row) {
	for _, rows := range groupBy(rows, func(row results.Row) string { return row.Payload }) {
		if payload := rows[0].Payload; payload == "none" {
			s.addLines(throughput{rows: rows}, "kernels", "Sorting keys")
		} else {
			s.addLines(throughput{rows: rows}, "kernels-"+payload, "Sorting keys with an "+label(payload))
		}
	}
}

func (s *chartSet) addDistributed(rows []results.Row) {
	scaling, title := rows[0].Scaling, "Strong scaling, %s keys in all"
	if scaling == "weak" {
		title = "Weak scaling, %s keys a rank"
	}
	for _, rows := range groupBy(rows, func(row results.Row) int64 { return row.Size }) {
		name, title := fmt.Sprint(scaling, "-", rows[0].Size), fmt.Sprintf(title, grouped(rows[0].Size))
		s.addLines(throughput{rows: rows, byRanks: true}, name, title)
		if divided := slices.DeleteFunc(slices.Clone(rows), func(row results.Row) bool { return len(row.Phases) < 2 }); len(divided) > 0 {
			s.addOfKeys(rows[0], "phases-"+name, "Phases. "+title, phaseBars(divided))
		}
	}
	if scaling == "strong" {
		most := slices.MaxFunc(rows, func(a, b results.Row) int { return cmp.Compare(a.Ranks, b.Ranks) }).Ranks
		rows = slices.DeleteFunc(rows, func(row results.Row) bool { return row.Ranks != most })
		s.addLines(throughput{rows: rows}, fmt.Sprint("ranks-", most), fmt.Sprintf("Throughput by size, ranks = %d", most))
	}
}

// LeadChart returns a chart of lanesort's lead over the fastest peer in some of r's contests.
func LeadChart(r *results.Report, title string, standings []Standing) Chart {
	return Chart{title: title, subtitle: machine(r, standings[0].Ours), content: leadBars(standings)}
}

func seriesName(row results.Row) string {
	switch {
	case row.Algorithm == "slices" && row.Payload == "none":
		return "slices.Sort"
	case row.Algorithm == "slices":
		return "slices.SortStableFunc"
	case isDistributed(row) && row.Payload != "none":
		return row.Algorithm + " with " + row.Payload
	default:
		return row.Algorithm
	}
}

func machine(r *results.Report, row results.Row) string {
	text := label(cpuNames(r))
	switch {
	case isOfContest(row):
		text += fmt.Sprintf(" (family %d, model %d), %s", r.CPU.Family, r.CPU.Model, label(r.ISA))
	case isDistributed(row):
		text += fmt.Sprintf("; %s; cores: %d", transport(r), r.Cores)
	default:
		text += "; one core"
	}
	if Differences(r) != "" {
		text += "; the runs' machines differ"
	}
	return text
}

// label returns text that fits on a chart.
func label(text string) string {
	const longest = 48
	if runes := []rune(printable(text)); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return printable(text)
}
