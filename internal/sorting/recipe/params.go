package recipe

var (
	halfOrDouble = []float64{0.5, 1, 2}
	fourfold     = []float64{0.25, 1, 4}
)

// The parameters of networks and partitions.
var (
	NetworkKeys = declareParam(Param{
		Name: "network_keys", Min: 8, Max: 1 << 13,
		Meaning:    "The most keys given to a sorting network",
		defaultFor: networkKeys,
		Trial:      Trial{Sizes: []int{700, 3_000, 40_000}, Factors: []float64{0.25, 0.5, 1}},
	})
	NarrowMinKeys = declareParam(Param{
		Name: "narrow_min_keys", Min: 1, Max: 1 << 30,
		Meaning:    "The least piece that is moved to lanes of half the size, if its range fits them",
		defaultFor: byLanes(1<<30, func(lanes int) int { return 16*lanes + 1 }), // a shorter network gains less than three calls cost
	})
	PrefixMaxKeys = declareParam(Param{
		Name: "prefix_max_keys", Min: 0, Max: 1 << 12,
		Meaning:    "The largest piece of 64-bit keys that is sorted by 32-bit words of leading bits and positions",
		defaultFor: prefixMaxKeys,
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{1_500, 3_000, 40_000}, Factors: []float64{0, 1}},
	})
	RankMaxKeys = declareParam(Param{
		Name: "rank_max_keys", Min: 1, Max: 160,
		Meaning:    "The most keys with a payload that are sorted by comparing each with every other. A whole sort goes by the first rule",
		defaultFor: rankMaxKeys,
		Trial:      Trial{Sorts: CarryingSorts, Sizes: []int{60, 90, 140}, Factors: []float64{0.33, 0.67, 1}},
	})
	CopyMaxKeys = declareParam(Param{
		Name: "copy_max_keys", Min: 0, Max: 1 << 16,
		Meaning:    "The largest piece that is partitioned into a spare, and not in place",
		defaultFor: func(s Setting) int { return min(s.l2Bytes()/4/s.Class.WordBytes(), 1<<16) }, // both take half of the second-level cache
		Trial:      Trial{Sizes: []int{1_000, 40_000}, Factors: []float64{0, 0.5, 1, 2}},
	})
	SampleMinKeys = declareParam(Param{
		Name: "sample_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece whose next pass is chosen from a sample",
		defaultFor: byLanes(128, func(lanes int) int { return 128 * lanes }),
		Trial:      Trial{Sizes: []int{700, 3_000, 12_000}, Factors: fourfold},
	})
)

// The parameters of the pass that finishes a piece in cache.
var (
	ColumnKeys = declareParam(Param{
		Name: "column_keys", Min: 2, Max: 24,
		Meaning:    "The mean height of a column",
		defaultFor: always(10),
		Trial:      Trial{Sizes: []int{4_000, 100_000}, Factors: []float64{0.7, 0.85, 1, 1.2}, With: FinishColumns},
	})
	ColumnMaxKeys = declareParam(Param{
		Name: "column_max_keys", Min: 64, Max: 1 << 17,
		Meaning:    "The largest piece that is sorted by columns",
		defaultFor: always(32 << 10),
		Trial:      Trial{Sizes: []int{12_000, 24_000, 48_000}, Factors: halfOrDouble, With: FinishColumns},
	})
	ColumnMinKeys = declareParam(Param{
		Name: "column_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is sorted by columns",
		defaultFor: columnMinKeys,
		Trial:      Trial{Sizes: []int{400, 800, 1_600, 3_200, 6_400}, With: FinishColumns},
	})
	ColumnPieceKeys = declareParam(Param{
		Name: "column_piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean piece that a distribution aims for, if columns finish it",
		defaultFor: onWideAMD(always(12<<10), always(8<<10)),
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{100_000, 600_000}, Factors: halfOrDouble, With: FinishColumns},
	})
	SpreadBucketKeys = declareParam(Param{
		Name: "spread_bucket_keys", Min: 4, Max: 1 << 12,
		Meaning:    "The mean size of a bucket that one network sorts",
		defaultFor: byLanes(6, func(lanes int) int { return 13 * lanes }), // seldom more than 16 vectors
		Trial:      Trial{Sizes: []int{8_000, 40_000}, Factors: halfOrDouble, With: FinishBuckets},
	})
	SpreadMaxKeys = declareParam(Param{
		Name: "spread_max_keys", Min: 64, Max: 1 << 22,
		Meaning:    "The largest piece that is sorted by such buckets",
		defaultFor: byLanes(16<<10, func(int) int { return 48 << 10 }), // their ends stay in the first-level cache
		Trial:      Trial{Sizes: []int{12_000, 70_000}, Factors: halfOrDouble, With: FinishBuckets},
	})
	SpreadMinKeys = declareParam(Param{
		Name: "spread_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is sorted by such buckets",
		defaultFor: byLanes(128, func(lanes int) int { return 32 * lanes * lanes }),
		Trial:      Trial{Sizes: []int{400, 1_600, 6_400, 25_000}, With: FinishBuckets},
	})
	PieceKeys = declareParam(Param{
		Name: "piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean piece that a distribution aims for, if such buckets finish it",
		defaultFor: byLanes(2<<10, func(int) int { return 24 << 10 }),
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{100_000, 600_000}, Factors: halfOrDouble, With: FinishBuckets},
	})
)

// The parameters of the radix passes that cut a long input into pieces.
var (
	RadixMinBits = declareParam(Param{
		Name: "radix_min_bits", Min: 1, Max: 6,
		Meaning:    "The least bits of order for which a radix pass beats partitions",
		defaultFor: radixMinBits,
	})
	DistributeMinKeys = declareParam(Param{
		Name: "distribute_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is distributed; a shorter one is partitioned until it can be finished",
		defaultFor: distributeMinKeys,
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{30_000, 60_000, 120_000, 240_000, 480_000, 1_000_000, 4_000_000}},
	})
	DistributeBits = declareParam(Param{
		Name: "distribute_bits", Min: 2, Max: 12,
		Meaning:    "The widest digit of a distribution",
		defaultFor: onWideAMD(always(8), byVendor(9, 8)), // as measured on Zen 4, Zen 3 and Skylake
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{1_000_000, 8_000_000}, Factors: []float64{0.75, 0.875, 1, 1.125, 1.25}},
	})
	BlockGroups = declareParam(Param{
		Name: "block_groups", Min: 1, Max: 32,
		Meaning:    "The size of a distribution's blocks, in units of 256 bytes",
		defaultFor: onWideAMD(always(16), always(8)),
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{400_000, 4_000_000}, Factors: []float64{0.5, 1, 2, 4}},
	})
	SplitMinKeys = declareParam(Param{
		Name: "split_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least carrying sort that is cut into pieces first",
		defaultFor: shareOfL2(32),
		Trial:      Trial{Sorts: CarryingSorts, Sizes: []int{12_000, 25_000, 50_000, 100_000, 200_000}},
	})
	SplitPieceKeys = declareParam(Param{
		Name: "split_piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean size of those pieces",
		defaultFor: always(4 << 10),
		Trial:      Trial{Sorts: CarryingSorts, Sizes: []int{200_000, 1_000_000}, Factors: halfOrDouble},
	})
	SplitBits = declareParam(Param{
		Name: "split_bits", Min: 3, Max: 12,
		Meaning:    "The widest digit of that pass",
		defaultFor: always(8),
		Trial:      Trial{Sorts: CarryingSorts, Sizes: []int{1_000_000, 4_000_000}, Factors: []float64{0.75, 1, 1.25}},
	})
	ShortPackMaxKeys = declareParam(Param{
		Name: "short_pack_max_keys", Min: 0, Max: 1 << 20,
		Meaning:    "The largest piece of a carrying sort whose leading bits and positions share 32 bits, not 64",
		defaultFor: byLanes(0, func(int) int { return 8 << 10 }), // about one key in 64 then ties with another
		Trial:      Trial{Sorts: CarryingSorts, Sizes: []int{3_000, 6_000, 12_000, 2_000_000}, Factors: halfOrDouble},
	})
	ParallelMinKeys = declareParam(Param{
		Name: "parallel_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least keys for each thread",
		defaultFor: always(32 << 10), // some ten times the cost of waking one
		Trial:      Trial{Sizes: []int{40_000, 160_000, 640_000}, Factors: fourfold, Threads: 2},
	})
)

// The parameters of the shortcuts for keys that repeat or are nearly in order.
var (
	CountMaxRange = declareParam(Param{
		Name: "count_max_range", Min: 0, Max: 1 << 22,
		Meaning:    "The widest range of values that is counted",
		defaultFor: shareOfL2(8), // the counters take half of it
		Trial:      Trial{Sorts: KeySorts, Sizes: []int{500_000}, Factors: []float64{1. / 64, 1. / 8, 1, 8}},
	})
	CountMinRepeats = declareParam(Param{
		Name: "count_min_repeats", Min: 1, Max: 1 << 10,
		Meaning:    "The least keys for each value in that range",
		defaultFor: always(4),
		Trial:      Trial{Sorts: NarrowSorts, Sizes: []int{400, 1_500, 100_000, 400_000}, Factors: fourfold},
	})
	CountMinValues = declareParam(Param{
		Name: "count_min_values", Min: 1, Max: 1 << 10,
		Meaning:    "The least distinct values that are counted; partitions separate fewer faster",
		defaultFor: Setting.partitionLanes,
	})
	TallyMinValues = declareParam(Param{
		Name: "tally_min_values", Min: 2, Max: 1 << 16,
		Meaning:    "The same, for values over a wide range, which are counted in a hash table",
		defaultFor: byPartitionLanes(2, func(lanes int) int { return lanes * lanes / 2 }),
	})
	TallyMinRepeats = declareParam(Param{
		Name: "tally_min_repeats", Min: 1, Max: 1 << 10,
		Meaning:    "The least keys for each value in that table",
		defaultFor: byPartitionLanes(16, func(lanes int) int { return 8 * lanes }), // a value costs about what 32 keys do
	})
	TallyMaxValues = declareParam(Param{
		Name: "tally_max_values", Min: 0, Max: 1 << 16,
		Meaning:    "The most values in that table",
		defaultFor: shareOfL2(256), // at four slots a value, it takes a fifth of the cache
	})
	CompareMaxValues = declareParam(Param{
		Name: "compare_max_values", Min: 0, Max: 64,
		Meaning:    "The most distinct values that are counted by comparing every key with each",
		defaultFor: byPartitionLanes(0, func(lanes int) int { return 3 * lanes }), // hashing a key costs about three comparisons
	})
	TailDivisor = declareParam(Param{
		Name: "tail_divisor", Min: 2, Max: 1 << 30,
		Meaning:    "Keys that are out of order are sorted apart and merged, if they are at most one in this many",
		defaultFor: always(8),
	})
)
