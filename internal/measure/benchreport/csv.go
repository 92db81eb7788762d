package benchreport

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/bench"
)

// phaseColumns are the same in every file, so that files can be joined.
var phaseColumns = []string{"setup", "split", "exchange", "sort", "merge", "step", "begin", "end"}

func writeCSV(w *bufio.Writer, r *bench.Report) error {
	header := []string{
		"algorithm", "kernel", "type", "distribution", "input", "payload", "scaling", "size", "keys", "ranks",
		"oversubscribed", "rounds", "median_ns", "spread", "keys_per_second", "speedup", "imbalance", "size_stddev",
	}
	for _, name := range phaseColumns {
		header = append(header, name+"_ns")
	}
	records, base := [][]string{header}, newBaselines(r.Rows)
	for _, row := range r.Rows {
		speedup := ""
		if ratio, ok := base.speedup(row); ok {
			speedup = decimal(ratio, 3)
		}
		phases := make([]string, len(phaseColumns))
		for _, p := range row.Phases {
			if i := slices.Index(phaseColumns, p.Name); i >= 0 {
				phases[i] = decimal(p.MedianNs, 0)
			}
		}
		records = append(records, append([]string{
			inert(row.Algorithm), inert(cmp.Or(strings.Join(row.Kernels, "+"), row.Kernel)), inert(row.Type), inert(row.Distribution), inert(r.Input),
			inert(row.Payload), inert(row.Scaling), strconv.FormatInt(row.Size, 10), strconv.FormatInt(row.Keys, 10),
			strconv.Itoa(row.Ranks), strconv.FormatBool(row.Oversubscribed), strconv.Itoa(len(row.SamplesNs)),
			decimal(row.MedianNs, 2), decimal(row.Spread, 4), decimal(row.KeysPerSecond, 0), speedup,
			decimal(row.Imbalance, 4), decimal(row.SizeStdDev, 1),
		}, phases...))
	}
	return csv.NewWriter(w).WriteAll(records)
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
