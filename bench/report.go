package bench

import (
	"path/filepath"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/measure/results"
)

// The results of a run. Their JSON is the format that the command stores, and that [Load]
// reads. Their fields are described at [results.Report] and [results.Row], and in
// docs/benchmarks.md.
type (
	// A Report is the rows of one run, and where they were measured.
	Report = results.Report
	// A Row is the timings of one algorithm in one case. On several ranks, the time
	// of a round is that of its slowest rank.
	Row = results.Row
	// A Phase is a part of the slowest rank's time, waiting included.
	Phase = results.Phase
	// A Setup is the processor, profile and kernels that some ranks had in common.
	Setup = results.Setup
)

func newReport(cfg Config, in *input, seats harness.Cluster) *Report {
	r := harness.NewReport(cfg.Seed, seats)
	if in != nil && in.file != nil {
		r.Input, r.Note = filepath.Base(cfg.Input), in.file.Note
	}
	return r
}
