package bench_test

import (
	"fmt"
	"log"

	"github.com/lanesort/lanesort/bench"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

func ExampleKernels() {
	report, err := bench.Kernels(bench.Config{
		Algorithms:    []string{"registry", "slices"},
		Types:         []string{"float64"},
		Distributions: []string{"normal"},
		Payloads:      []string{"none"},
		Sizes:         []int64{1000},
		Rounds:        3,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range report.Rows {
		// row.KeysPerSecond is the throughput.
		fmt.Printf("%s: %d rounds of %d arrays\n", row.Algorithm, len(row.SamplesNs), row.Batch)
	}
	// Output:
	// registry: 3 rounds of 65 arrays
	// slices: 3 rounds of 65 arrays
}

func ExampleDistributed() {
	cfg := bench.Config{
		Algorithms: []string{"counting"},
		Payloads:   []string{"none"},
		Scalings:   []string{"weak"},
		Sizes:      []int64{1000},
	}
	err := local.Run(4, func(c *comm.Comm) error {
		report, err := bench.Distributed(c, cfg)
		if err != nil || c.Rank() != 0 {
			return err
		}
		for _, row := range report.Rows {
			fmt.Printf("ranks %d, keys %d, imbalance %g\n", row.Ranks, row.Keys, row.Imbalance)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ranks 1, keys 1000, imbalance 1
	// ranks 2, keys 2000, imbalance 1
	// ranks 4, keys 4000, imbalance 1
}
