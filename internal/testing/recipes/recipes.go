// Package recipes gives tests the settings under which sorts take unusual paths.
package recipes

import (
	"encoding/json"
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// Miniature lowers every threshold, so that short inputs take all the paths that long
// ones do.
var Miniature = map[string]int{
	"network_keys": 32, "copy_max_keys": 200, "sample_min_keys": 64, "radix_min_bits": 2, "parallel_min_keys": 128,
	"column_min_keys": 64, "column_max_keys": 400, "column_piece_keys": 100,
	"spread_min_keys": 64, "spread_max_keys": 400, "spread_bucket_keys": 12, "piece_keys": 100,
	"distribute_min_keys": 500, "distribute_bits": 4, "block_groups": 1,
	"split_min_keys": 200, "split_piece_keys": 50, "split_bits": 4, "short_pack_max_keys": 100,
	"narrow_min_keys": 20, "rank_max_keys": 10, "count_max_range": 256, "count_min_values": 3, "tally_min_values": 3,
}

// Nth returns the n-th implementation of each stage, counting round and round.
func Nth(n int) map[string]string {
	stages := map[string]string{}
	for _, s := range recipe.Stages {
		stages[s.Name] = s.Implementations[n%len(s.Implementations)].Name
	}
	return stages
}

// Choices returns how many values of n make Nth name every implementation.
func Choices() (most int) {
	for _, s := range recipe.Stages {
		most = max(most, len(s.Implementations))
	}
	return most
}

// AnyStages returns a random implementation of each stage.
func AnyStages(r *rand.Rand) map[string]string {
	stages := map[string]string{}
	for _, s := range recipe.Stages {
		stages[s.Name] = s.Implementations[r.IntN(len(s.Implementations))].Name
	}
	return stages
}

// AnyParams sets each parameter anywhere within its limits, small values and the limits
// themselves most often.
func AnyParams(r *rand.Rand) map[string]int {
	const smallBits = 11 // the tests' inputs have a few thousand keys
	params := map[string]int{}
	for _, p := range recipe.Params {
		switch r.IntN(8) {
		case 0:
			params[p.Name] = p.Max
		case 1:
			params[p.Name] = p.Min
		default:
			magnitude := r.IntN(min(bits.Len(uint(p.Max)), smallBits))
			params[p.Name] = min(p.Min+r.IntN(1<<magnitude), p.Max)
		}
	}
	return params
}

// Profile returns a profile for this machine that gives every sort one recipe.
func Profile(kernel string, stages map[string]string, params map[string]int) []byte {
	var rules []profiles.Rule
	for _, class := range recipe.Classes {
		rules = append(rules, profiles.Rule{KeyBits: class.KeyBits, Payload: class.Payload, Kernel: kernel, Stages: stages, Params: params})
	}
	return ProfileOf(profiles.Host(), rules...)
}

// ProfileOf returns a profile of the given rules.
func ProfileOf(cpu profiles.CPU, rules ...profiles.Rule) []byte {
	data, err := json.Marshal(profiles.Profile{Version: profiles.Version, CPU: cpu, ISA: target.Best().Name, Rules: rules})
	if err != nil {
		panic(err)
	}
	return data
}
