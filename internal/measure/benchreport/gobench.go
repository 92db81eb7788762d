package benchreport

import (
	"bufio"
	"fmt"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// writeGo prints the format of go test -bench, with a line for each round, so
// that benchstat can judge the spread.
func writeGo(w *bufio.Writer, r *results.Report) error {
	// benchstat compares only runs that agree in these, which is why the
	// version, the profile and the seed are not among them.
	for _, setting := range [][2]string{
		{"goos", r.OS}, {"goarch", r.CPU.Arch}, {"pkg", "github.com/lanesort/lanesort/bench"},
		{"cpu", cpuNames(r)}, {"mpi", r.MPI}, {"input", r.Input},
	} {
		if key, value := setting[0], setting[1]; value != "" {
			fmt.Fprintf(w, "%s: %s\n", key, printable(value))
		}
	}
	fmt.Fprintln(w, "Unit keys/s better=higher")
	for _, row := range r.Rows {
		name := benchmarkName(row)
		for _, ns := range row.SamplesNs {
			fmt.Fprintf(w, "%s\t%d\t%s ns/op\t%.0f keys/s\n", name, row.Batch, threeDigits(ns), 1e9*float64(row.Keys)/ns)
		}
	}
	return nil
}

// benchmarkName must not end in a distribution such as range-1000, whose number
// would be taken for GOMAXPROCS.
func benchmarkName(row results.Row) string {
	if isOfContest(row) {
		return fmt.Sprintf("BenchmarkPeers/algorithm=%s/contest=%s/size=%d", slug(row.Algorithm), slug(row.Contest), row.Size)
	}
	name := fmt.Sprintf("algorithm=%s/type=%s/distribution=%s/payload=%s/size=%d",
		slug(row.Algorithm), slug(row.Type), slug(row.Distribution), slug(row.Payload), row.Size)
	if !isDistributed(row) {
		return "BenchmarkKernels/" + name
	}
	name = fmt.Sprintf("BenchmarkDistributed/%s/scaling=%s/ranks=%d", name, slug(row.Scaling), row.Ranks)
	if row.Oversubscribed {
		name += "/oversubscribed=true"
	}
	return name
}
