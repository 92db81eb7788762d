package tune

import (
	"github.com/lanesort/lanesort/internal/machine/cpu"
	"github.com/lanesort/lanesort/internal/sorting/tuning"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A knob is a parameter to try, and the sizes at which it matters.
type knob struct {
	name  string
	sizes []int
	// values are the candidates. A knob with none is a crossover: the least size
	// at which some method is used. Its two sides are timed at each size.
	values  []int
	threads int
	// given holds other parameters while this one is tried, so that the method that
	// it belongs to runs whatever their present values.
	given profiles.Params
}

// ladder returns the numbers from one to another, each a multiple of the last.
func ladder(from, to, factor int) (numbers []int) {
	for n := from; n <= to; n *= factor {
		numbers = append(numbers, n)
	}
	return numbers
}

// knobs lists what to try for a class, those that others depend on first.
func knobs(class tuning.Class, isa cpu.ISA) []knob {
	network := 32
	if isa > cpu.Scalar {
		network = 32 * (16 << isa) / class.WordBytes()
	}
	const thousand, million = 1000, 1000 * 1000

	if class.KeyBits < 32 {
		return []knob{
			{name: "network_keys", values: ladder(network/4, network, 2), sizes: []int{300, 3 * thousand}},
			{name: "count_min_repeats", values: ladder(1, 16, 4), sizes: ladder(1<<class.KeyBits+100, 9<<class.KeyBits, 2)},
		}
	}
	sampling := profiles.Params{"sample_min_keys": 256}
	spreading := profiles.Params{"sample_min_keys": 2 * thousand, "spread_min_keys": 2 * thousand}
	list := []knob{
		{name: "network_keys", values: ladder(network/4, network, 2), sizes: []int{network * 4 / 5, 3 * network, 30 * thousand}},
		{
			name: "spread_bucket_keys", values: []int{network / 8, network / 5, network * 2 / 5, network * 4 / 5},
			sizes: []int{8 * thousand, 40 * thousand},
			given: profiles.Params{"sample_min_keys": 2 * thousand, "spread_min_keys": 2 * thousand, "spread_max_keys": 50 * thousand},
		},
		{name: "spread_max_keys", values: ladder(8<<10, 128<<10, 2), sizes: []int{70 * thousand, 400 * thousand}, given: spreading},
		{name: "spread_min_keys", sizes: ladder(400, 60*thousand, 2), given: sampling},
		{name: "sample_min_keys", values: ladder(128, 32<<10, 4), sizes: ladder(700, 50*thousand, 4)},
	}
	if class.Payload {
		list = append(list,
			knob{name: "split_min_keys", sizes: ladder(30*thousand, million, 2)},
			knob{name: "split_piece_keys", values: ladder(2<<10, 32<<10, 4), sizes: []int{million}},
			knob{name: "split_bits", values: []int{6, 8, 10}, sizes: []int{4 * million}})
	} else {
		list = append(list,
			knob{name: "count_max_range", values: ladder(1<<11, 1<<20, 8), sizes: []int{500 * thousand}},
			knob{name: "distribute_min_keys", sizes: ladder(30*thousand, 8*million, 4)},
			knob{name: "block_groups", values: ladder(2, 32, 4), sizes: []int{4 * million}},
			knob{name: "distribute_bits", values: []int{6, 8, 10}, sizes: []int{8 * million}})
	}
	if canRunThreads() {
		list = append(list, knob{name: "parallel_min_keys", values: ladder(8<<10, 512<<10, 4), sizes: ladder(40*thousand, 700*thousand, 4), threads: 2})
	}
	return list
}
