//go:build peers

package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

//go:embed time_numpy.py
var numpyScript string

// numpy has a Python process for each setting, since NumPy reads that only once.
type numpy struct{ pool }

// NumPy's sorts are x86-simd-sort, whose AVX-512 code is slower than its AVX2
// code on some processors. So both run, and the faster is the peer.
func newNumpy(dir, python string) *numpy {
	without := func(name, features string) *child {
		return newChild(name, []string{"NPY_DISABLE_CPU_FEATURES=" + features}, python, "-c", numpyScript)
	}
	return &numpy{pool{dir, []*child{without("NumPy", ""), without("NumPy AVX2", "X86_V4 AVX512_ICL AVX512_SPR")}}}
}

// numpyContestants returns one for each setting. They time "sort", "argsort" or
// "partition" on what keys then holds.
func numpyContestants[K order.Key](np *numpy, operation string, keys []K) (contestants []race.Contestant) {
	path := filepath.Join(np.dir, "keys")
	for _, c := range np.children {
		run := func() (time.Duration, error) {
			if err := os.WriteFile(path, raw.Bytes(keys), 0o600); err != nil {
				return 0, err
			}
			return c.time(fmt.Sprintf("%s %T %s", operation, keys[0], path))
		}
		contestants = append(contestants, race.Contestant{Name: c.name, Run: run})
	}
	return contestants
}
