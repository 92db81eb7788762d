package tuning

import (
	"fmt"
	"slices"
)

// Params are a kernel's thresholds and digit widths. Within the limits in
// Specs they change its speed, and never its result.
type Params struct {
	NetworkKeys       int // the most keys given to a sorting network
	SampleMinKeys     int // the least piece whose strategy is chosen from a sample
	CountMaxRange     int // the widest range of values that is counted
	CountMinRepeats   int // the least keys for each value in that range
	CountMinValues    int // the least distinct values; partitions separate fewer faster
	TallyMinValues    int // the same, for values over a wide range, which are counted in a hash table
	TallyMaxValues    int // the most values in that table
	CompareMaxValues  int // the most distinct values that are counted by comparing every key with each
	TailDivisor       int // an unsorted tail is merged if it is at most 1/TailDivisor of the keys
	RadixMinBits      int // the least bits of order for which a radix pass beats partitions
	SpreadMinKeys     int // the least piece that is spread straight into networks
	SpreadMaxKeys     int // the largest
	SpreadBucketKeys  int // the mean size of a spread's buckets
	DistributeMinKeys int // the least piece that is distributed; between the two it is partitioned
	PieceKeys         int // the mean size that a distribution aims for
	DistributeBits    int // the widest digit of a distribution
	BlockGroups       int // the size of a distribution's blocks, in units of 256 bytes
	ParallelMinKeys   int // the least keys for each thread
	SplitMinKeys      int // the least carrying sort that is split into buckets first
	SplitPieceKeys    int // the mean size of those buckets
	SplitBits         int // the widest digit of a split
}

// A Spec names a parameter and gives its limits.
type Spec struct {
	Name     string
	Min, Max int
	Field    func(*Params) *int
}

// Specs lists every parameter. The names are those in profiles.
var Specs = []Spec{
	{"network_keys", 8, 512, func(p *Params) *int { return &p.NetworkKeys }},
	{"sample_min_keys", 64, 1 << 30, func(p *Params) *int { return &p.SampleMinKeys }},
	{"count_max_range", 0, 1 << 22, func(p *Params) *int { return &p.CountMaxRange }},
	{"count_min_repeats", 1, 1 << 10, func(p *Params) *int { return &p.CountMinRepeats }},
	{"count_min_values", 1, 1 << 10, func(p *Params) *int { return &p.CountMinValues }},
	{"tally_min_values", 2, 1 << 16, func(p *Params) *int { return &p.TallyMinValues }},
	{"tally_max_values", 0, 1 << 16, func(p *Params) *int { return &p.TallyMaxValues }},
	{"compare_max_values", 0, 64, func(p *Params) *int { return &p.CompareMaxValues }},
	{"tail_divisor", 2, 1 << 30, func(p *Params) *int { return &p.TailDivisor }},
	{"radix_min_bits", 1, 6, func(p *Params) *int { return &p.RadixMinBits }},
	{"spread_min_keys", 64, 1 << 30, func(p *Params) *int { return &p.SpreadMinKeys }},
	{"spread_max_keys", 64, 1 << 22, func(p *Params) *int { return &p.SpreadMaxKeys }},
	{"spread_bucket_keys", 4, 1 << 12, func(p *Params) *int { return &p.SpreadBucketKeys }},
	{"distribute_min_keys", 64, 1 << 30, func(p *Params) *int { return &p.DistributeMinKeys }},
	{"piece_keys", 16, 1 << 22, func(p *Params) *int { return &p.PieceKeys }},
	{"distribute_bits", 2, 12, func(p *Params) *int { return &p.DistributeBits }},
	{"block_groups", 1, 32, func(p *Params) *int { return &p.BlockGroups }},
	{"parallel_min_keys", 64, 1 << 30, func(p *Params) *int { return &p.ParallelMinKeys }},
	{"split_min_keys", 64, 1 << 30, func(p *Params) *int { return &p.SplitMinKeys }},
	{"split_piece_keys", 16, 1 << 22, func(p *Params) *int { return &p.SplitPieceKeys }},
	{"split_bits", 3, 12, func(p *Params) *int { return &p.SplitBits }},
}

// With returns p with the named values changed.
func (p Params) With(values map[string]int) Params {
	for _, spec := range Specs {
		if value, ok := values[spec.Name]; ok {
			*spec.Field(&p) = value
		}
	}
	return p
}

// Get returns the parameter with the given name, which must be in Specs.
func (p Params) Get(name string) int {
	return *Specs[slices.IndexFunc(Specs, func(s Spec) bool { return s.Name == name })].Field(&p)
}

// Check reports a value outside the limits.
func (s Spec) Check(value int) error {
	if value < s.Min || value > s.Max {
		return fmt.Errorf("%s is %d, outside %d to %d", s.Name, value, s.Min, s.Max)
	}
	return nil
}
