package bench

import (
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/comm/mpi"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// formatVersion is raised only for a change that an older reader would
// misunderstand. A new field is not one.
const formatVersion = 1

// A Report is the results of one run, and where they were measured. Its JSON is
// the format that the command stores, and that [Load] reads.
type Report struct {
	Version  int       `json:"version"`  // of the format
	Lanesort string    `json:"lanesort"` // the version of the module
	Go       string    `json:"go"`
	OS       string    `json:"os"`
	Started  time.Time `json:"started"`

	// These are rank 0's.
	CPU     profiles.CPU `json:"cpu"`
	ISA     string       `json:"isa"`     // the widest that kernels may use
	Profile string       `json:"profile"` // where [profiles.Find] found one
	MPI     string       `json:"mpi"`     // empty unless mpirun started the run

	// Setups covers all the ranks. Reports of early releases have none.
	Setups []Setup `json:"setups,omitempty"`

	Hosts int `json:"hosts"`
	Cores int `json:"cores"` // that the ranks may use, on all hosts

	Seed  uint64 `json:"seed"`
	Input string `json:"input,omitempty"` // the name of the file of keys
	Note  string `json:"note,omitempty"`  // tells of lines skipped in that file

	Rows []Row `json:"rows"`
}

// A Row is the timings of one algorithm in one case. On several ranks, the time
// of a round is that of its slowest rank.
type Row struct {
	Algorithm    string `json:"algorithm"`
	Kernel       string `json:"kernel,omitempty"` // of the local sort, if there is one
	Type         string `json:"type"`
	Distribution string `json:"distribution"`
	Payload      string `json:"payload"`
	Scaling      string `json:"scaling,omitempty"` // empty from [Kernels]
	Size         int64  `json:"size"`              // as in [Config]
	Keys         int64  `json:"keys"`              // in one operation, on all ranks
	Ranks        int    `json:"ranks"`

	// Kernels lists those of all the ranks, if any differs from Kernel, which is rank 0's.
	Kernels []string `json:"kernels,omitempty"`

	// Oversubscribed means that some host had more ranks than cores, so that
	// the times say little of scaling.
	Oversubscribed bool `json:"oversubscribed"`

	Batch         int       `json:"batch"`      // operations in each round
	SamplesNs     []float64 `json:"samples_ns"` // an operation's time in each round
	MedianNs      float64   `json:"median_ns"`
	Spread        float64   `json:"spread"` // the median absolute deviation, over the median
	KeysPerSecond float64   `json:"keys_per_second"`
	Phases        []Phase   `json:"phases,omitempty"`

	// Of the lengths of the ranks' results: the greatest over the mean, and
	// the standard deviation. Each is the median of the rounds.
	Imbalance  float64 `json:"imbalance"`
	SizeStdDev float64 `json:"size_stddev"`
}

// A Phase is a part of the slowest rank's time, waiting included.
type Phase struct {
	Name     string  `json:"name"`
	MedianNs float64 `json:"median_ns"`
}

func newReport(cfg Config, in *input, seats cluster) *Report {
	own := ownSetup()
	r := &Report{
		Version: formatVersion, Lanesort: moduleVersion(), Go: runtime.Version(), OS: runtime.GOOS,
		Started: time.Now().UTC().Truncate(time.Second),
		CPU:     own.CPU, ISA: own.ISA, Profile: own.Profile,
		Hosts: len(seats.byHost()), Cores: seats.cores(), Seed: cfg.Seed,
	}
	if mpi.Launched() {
		r.MPI = mpi.Implementation()
	}
	if in != nil && in.file != nil {
		r.Input, r.Note = filepath.Base(cfg.Input), in.file.Note
	}
	return r
}

func moduleVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == "github.com/lanesort/lanesort" && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// newRow describes rounds that each did a batch of operations on that many keys.
func newRow(j job, keys int64, batch int, rounds []time.Duration) Row {
	row := Row{
		Algorithm: j.algorithm, Type: j.keyType.String(), Distribution: j.distribution, Payload: j.payload,
		Scaling: j.scaling, Size: j.size, Keys: keys, Ranks: j.ranks, Batch: batch, Imbalance: 1,
	}
	for _, d := range rounds {
		row.SamplesNs = append(row.SamplesNs, float64(max(d, 1))/float64(batch)) // a coarse clock may say 0
	}
	deviation, _ := stats.MedianAbsoluteDeviation(row.SamplesNs)
	row.MedianNs = median(row.SamplesNs)
	row.Spread, row.KeysPerSecond = deviation/row.MedianNs, 1e9*float64(keys)/row.MedianNs
	return row
}

func median(values []float64) float64 {
	m, _ := stats.Median(values) // it fails only for no values
	return m
}
