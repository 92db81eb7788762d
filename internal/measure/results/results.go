// Package results declares what a benchmark measured. The suite writes these types, the
// command prints them, and package bench exports them.
package results

import (
	"time"

	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// Version is that of the format. It is raised only for a change that an older
// reader would misunderstand. A new field is not one.
const Version = 1

// Lanesort is the algorithm of our own row in a contest with peers.
const Lanesort = "lanesort"

// A Report is the results of one run, and where they were measured. Its JSON is
// the format that the command stores, and that bench.Load reads.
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

	Peers []string `json:"peers,omitempty"` // the name and version of each

	// Runs is set if the report joins several. It holds each without its rows, and
	// the fields above are then those of the run that had the most cores.
	Runs []Report `json:"runs,omitempty"`

	Rows []Row `json:"rows,omitempty"`
}

// A Setup is what some of the ranks of a distributed run had in common. The slowest
// rank sets the time of a round, so one odd setup can explain a whole report.
type Setup struct {
	Ranks   []int        `json:"ranks"` // ascending
	CPU     profiles.CPU `json:"cpu"`
	ISA     string       `json:"isa"`
	Profile string       `json:"profile"`
	Kernels []string     `json:"kernels,omitempty"` // that they choose for the local sorts of the rows
}

// A Row is the timings of one algorithm in one case. On several ranks, the time
// of a round is that of its slowest rank.
type Row struct {
	// Contest names a comparison with peers, whose rows were timed in the same rounds.
	// Such a row need have no type, distribution or payload.
	Contest string `json:"contest,omitempty"`
	Run     int    `json:"run,omitempty"` // its place in the report's Runs, from 1

	Algorithm    string `json:"algorithm"`
	Kernel       string `json:"kernel,omitempty"` // of the local sort, if there is one
	Type         string `json:"type"`
	Distribution string `json:"distribution"`
	Payload      string `json:"payload"`
	Scaling      string `json:"scaling,omitempty"` // empty unless from bench.Distributed
	Size         int64  `json:"size"`              // as in bench.Config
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

	// Bytes counts the keys and payloads of all ranks. AlltoallvNs is the median time of
	// a plain Alltoallv of as many, in even parts. Only a distributed run has them.
	Bytes       int64   `json:"bytes,omitempty"`
	AlltoallvNs float64 `json:"alltoallv_ns,omitempty"`

	PeakBytes int64 `json:"peak_bytes,omitempty"` // the memory of a program that was timed whole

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
