package benchreport

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// phaseNames are all that any algorithm has. Every file has a column for each, so that files can be joined.
var phaseNames = []string{"setup", "split", "exchange", "sort", "merge", "step", "begin", "end"}

// writeCSV puts newer columns last, so that those which a script reads by number stay where they are.
func writeCSV(w *bufio.Writer, r *results.Report) error {
	header := []string{
		"algorithm", "kernel", "type", "distribution", "input", "payload", "scaling", "size", "keys", "ranks",
		"oversubscribed", "rounds", "median_ns", "spread", "keys_per_second", "speedup", "imbalance", "size_stddev",
	}
	for _, name := range phaseNames {
		header = append(header, name+"_ns")
	}
	header = append(header, "noisy", "efficiency", "bytes_per_second", "alltoallv_bytes_per_second", "run", "contest", "peak_bytes")
	records, base := [][]string{header}, newBaselines(r.Rows)
	for _, row := range r.Rows {
		g, phases := base.gain(row), make([]string, len(phaseNames))
		for _, p := range row.Phases {
			if i := slices.Index(phaseNames, p.Name); i >= 0 {
				phases[i] = decimal(p.MedianNs, 0)
			}
		}
		records = append(records, slices.Concat([]string{
			inert(row.Algorithm), inert(cmp.Or(strings.Join(row.Kernels, "+"), row.Kernel)), inert(row.Type), inert(row.Distribution), inert(r.Input),
			inert(row.Payload), inert(row.Scaling), strconv.FormatInt(row.Size, 10), strconv.FormatInt(row.Keys, 10),
			strconv.Itoa(row.Ranks), strconv.FormatBool(row.Oversubscribed), strconv.Itoa(len(row.SamplesNs)),
			decimal(row.MedianNs, 2), decimal(row.Spread, 4), decimal(row.KeysPerSecond, 0), optional(g.speedup, 3),
			decimal(row.Imbalance, 4), decimal(row.SizeStdDev, 1),
		}, phases, []string{
			strconv.FormatBool(isNoisy(row) || g.isDoubtful), optional(g.efficiency, 3),
			optional(bytesPerSecond(row, row.MedianNs), 0), optional(bytesPerSecond(row, row.AlltoallvNs), 0),
			optional(float64(row.Run), 0), inert(row.Contest), optional(float64(row.PeakBytes), 0),
		}))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// optional leaves a cell empty for 0, which stands for what a row does not have.
func optional(x float64, places int) string {
	if x <= 0 {
		return ""
	}
	return decimal(x, places)
}

func decimal(x float64, places int) string { return strconv.FormatFloat(x, 'f', places, 64) }

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	text = printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
