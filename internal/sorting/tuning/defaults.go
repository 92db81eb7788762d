package tuning

import "github.com/lanesort/lanesort/internal/machine/cpu"

// A Rule gives a kernel and its parameters to the sorts of MinKeys keys or more.
type Rule struct {
	MinKeys int
	Kernel  Kernel
	Params  Params
}

// DefaultRules returns a class's rules, by increasing MinKeys, for a processor
// that has no profile.
func DefaultRules(isa cpu.ISA, class Class, host cpu.Identity) []Rule {
	large := defaults(isa, class, host)
	// An input that fits in cache is spread in one go, though pieces of that
	// size, which arrive from further out, are better halved first.
	small := large
	small.SpreadMaxKeys *= 2
	return []Rule{
		{0, KernelFor(isa, false), small},
		{small.SpreadMinKeys, KernelFor(isa, true), small},
		{small.SpreadMaxKeys + 1, KernelFor(isa, true), large},
	}
}

// DefaultParams returns the parameters of the default rule for n keys.
func DefaultParams(isa cpu.ISA, class Class, host cpu.Identity, n int) Params {
	return RuleFor(DefaultRules(isa, class, host), n).Params
}

// RuleFor returns the one of a class's rules that serves n keys.
func RuleFor(rules []Rule, n int) Rule {
	i := len(rules) - 1
	for rules[i].MinKeys > n {
		i--
	}
	return rules[i]
}

func defaults(isa cpu.ISA, class Class, host cpu.Identity) Params {
	l2 := min(max(host.L2Bytes, 256<<10), 2<<20)
	word := class.WordBytes()
	p := Params{
		CountMaxRange:   l2 / 8,
		CountMinRepeats: 4,
		CountMinValues:  1,
		TallyMinValues:  2,
		TallyMaxValues:  l2 / 256,
		TailDivisor:     8,
		SpreadMaxKeys:   l2 / 20, // the buckets' ends should stay in the first-level cache
		PieceKeys:       l2 / 40,
		DistributeBits:  8,
		BlockGroups:     16,
		ParallelMinKeys: 32 << 10,
		SplitMinKeys:    l2 / 4,
		SplitPieceKeys:  8 << 10,
		SplitBits:       8,
	}
	if isa == cpu.Scalar {
		p.NetworkKeys, p.SpreadBucketKeys, p.RadixMinBits = 32, 6, 2
		p.SampleMinKeys, p.SpreadMinKeys, p.SpreadMaxKeys, p.PieceKeys = 128, 128, 8<<10, 2<<10
		p.DistributeMinKeys, p.BlockGroups = p.SpreadMaxKeys, 4
		return p
	}

	// A radix pass costs the same for any word, and a partition the same for any
	// vector. So the more lanes, the more partitions a radix pass must save.
	lanes := 16 << isa / word
	p.NetworkKeys = 32 * lanes
	p.SpreadBucketKeys = 13 * lanes // seldom more than the network of 16 vectors takes
	p.SampleMinKeys, p.SpreadMinKeys = 32*lanes*lanes, 32*lanes*lanes
	p.DistributeMinKeys = p.SpreadMaxKeys * lanes * lanes * lanes / 8
	p.CountMinValues, p.CompareMaxValues, p.TallyMinValues = lanes, 3*lanes, lanes*lanes/2
	p.RadixMinBits = 3 + lanes/8
	return p
}
