package hypercube

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// With -v the test prints the model's table.
func TestModelNeverPrefersASlowerPolicy(t *testing.T) {
	const keyBytes = 8
	n := defaultNetwork
	for _, keys := range []int64{1000, 100_000, 4_000_000} {
		for size := 4; size <= 65_536; size *= 4 {
			groups := n.fanOut(size, keys, keyBytes)
			seconds := n.seconds(size, groups, keys, keyBytes)
			oneLevel, halving := n.seconds(size, size, keys, keyBytes), n.seconds(size, 2, keys, keyBytes)
			t.Logf("%7d keys on %5d ranks: %5d groups, %6.2f ms; one level %6.2f, halving %6.2f", keys, size, groups, 1e3*seconds, 1e3*oneLevel, 1e3*halving)
			if seconds > min(oneLevel, halving) {
				t.Errorf("%d keys on %d ranks: %d groups are not the best", keys, size, groups)
			}
		}
	}
}

// Keys that travel twice show that all ranks went by the one whose messages are slow.
func TestRanksWithUnlikeProfilesAgreeOnTheLevels(t *testing.T) {
	const p, m = 256, 300
	slow, err := json.Marshal(profiles.Profile{
		Version: 1, CPU: profiles.Host(), ISA: "scalar", Network: &profiles.Network{LatencyNanoseconds: 1e6, BytesPerSecond: 1e12},
	})
	if err != nil {
		t.Fatal(err)
	}
	fast, err := json.Marshal(profiles.Profile{
		Version: 1, CPU: profiles.Host(), ISA: "scalar", Network: &profiles.Network{LatencyNanoseconds: 1, BytesPerSecond: 1e9},
	})
	if err != nil {
		t.Fatal(err)
	}
	parts := sortcases.All[0].Parts(p, m)
	want := sortcases.Sorted(parts)
	for travels, odd := range map[int64][]byte{1: fast, 2: slow} {
		sent := make([]int64, p)
		err := local.Run(p, func(c *comm.Comm) error {
			var stats Stats
			profile := fast
			if c.Rank() == 7 {
				profile = odd
			}
			keys, err := Sort(c, slices.Clone(parts[c.Rank()]), Using(sortkernels.WithProfile(profile)), WithStats(&stats))
			if sent[c.Rank()] = stats.BytesSent; err != nil {
				return err
			}
			return sortcases.Same(keys, want[c.Rank()])
		})
		if got := (slices.Max(sent) + 8*m - 1) / (8 * m); err != nil || got != travels {
			t.Errorf("keys travelled %d times, want %d (%v)", got, travels, err)
		}
	}
}
