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
		Trial:      Trial{From: 1 << 7, To: 1 << 15, Factors: []float64{0.25, 0.5, 1}},
	})
	NarrowMinKeys = declareParam(Param{
		Name: "narrow_min_keys", Min: 1, Max: 1 << 30,
		Meaning:    "The least piece that is moved to lanes of half the size, if its range fits them",
		defaultFor: byLanes(1<<30, func(lanes int) int { return 16*lanes + 1 }), // a shorter network gains less than three calls cost
		Trial:      Trial{Sorts: KeySorts, From: 1 << 5, To: 1 << 11, Factors: fourfold},
	})
	PrefixMaxKeys = declareParam(Param{
		Name: "prefix_max_keys", Min: 0, Max: 1 << 12,
		Meaning:    "The largest piece of 64-bit keys that is sorted by 32-bit words of leading bits and positions",
		defaultFor: prefixMaxKeys,
		Trial:      Trial{Sorts: KeySorts, From: 1 << 10, To: 1 << 16, Factors: []float64{0, 0.5, 1}},
	})
	RankMaxKeys = declareParam(Param{
		Name: "rank_max_keys", Min: 1, Max: maxRankedKeys,
		Meaning:    "The most keys with a payload that are sorted by comparing each with every other. A whole sort goes by the first rule",
		defaultFor: rankMaxKeys,
		Trial:      Trial{Sorts: CarryingSorts, From: 1 << 4, To: 1 << 8, Factors: []float64{0.33, 0.67, 1, 1.67}},
	})
	CopyMaxKeys = declareParam(Param{
		Name: "copy_max_keys", Min: 0, Max: 1 << 16,
		Meaning:    "The largest piece that is partitioned into a spare, and not in place",
		defaultFor: copyMaxKeys,
		Trial:      Trial{From: 1 << 12, To: 1 << 16, Factors: []float64{0, 0.25, 1, 4, 16}},
	})
	SampleMinKeys = declareParam(Param{
		Name: "sample_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece whose next pass is chosen from a sample",
		defaultFor: byLanes(128, func(lanes int) int { return 128 * lanes }),
		Trial:      Trial{From: 1 << 8, To: 1 << 16, Factors: []float64{0.25, 1, 4, 8}},
	})
)

// The parameters of the pass that finishes a piece in cache.
var (
	ColumnKeys = declareParam(Param{
		Name: "column_keys", Min: 2, Max: 24,
		Meaning:    "The mean height of a column",
		defaultFor: always(10),
		Trial:      Trial{From: 1 << 12, To: 1 << 16, Factors: []float64{0.8, 1, 1.2}, With: FinishColumns},
	})
	ColumnMaxKeys = declareParam(Param{
		Name: "column_max_keys", Min: 64, Max: 1 << 17,
		Meaning:    "The largest piece that is sorted by columns",
		defaultFor: always(32 << 10),
		Trial:      Trial{Factors: halfOrDouble, With: FinishColumns},
	})
	ColumnMinKeys = declareParam(Param{
		Name: "column_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is sorted by columns",
		defaultFor: columnMinKeys,
		Trial:      Trial{From: 1 << 10, To: 1 << 16, Factors: []float64{0.5, 1, 2, 4}, With: FinishColumns},
	})
	ColumnPieceKeys = declareParam(Param{
		Name: "column_piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean piece that a distribution aims for, if columns finish it",
		defaultFor: onWideAMD(always(12<<10), always(8<<10)),
		Trial:      Trial{Sorts: KeySorts, From: 1 << 17, To: 1 << 21, Factors: halfOrDouble, With: FinishColumns},
	})
	SpreadBucketKeys = declareParam(Param{
		Name: "spread_bucket_keys", Min: 4, Max: 1 << 12,
		Meaning:    "The mean size of a bucket that one network sorts",
		defaultFor: byLanes(6, func(lanes int) int { return 13 * lanes }), // seldom more than 16 vectors
		Trial:      Trial{From: 1 << 10, To: 1 << 16, Factors: halfOrDouble, With: FinishBuckets},
	})
	SpreadMaxKeys = declareParam(Param{
		Name: "spread_max_keys", Min: 64, Max: 1 << 22,
		Meaning:    "The largest piece that is sorted by such buckets",
		defaultFor: byLanes(16<<10, func(int) int { return 48 << 10 }), // their ends stay in the first-level cache
		Trial:      Trial{Factors: halfOrDouble, With: FinishBuckets},
	})
	SpreadMinKeys = declareParam(Param{
		Name: "spread_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is sorted by such buckets",
		defaultFor: byLanes(128, func(lanes int) int { return 32 * lanes * lanes }),
		Trial:      Trial{Factors: fourfold, With: FinishBuckets},
	})
	PieceKeys = declareParam(Param{
		Name: "piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean piece that a distribution aims for, if such buckets finish it",
		defaultFor: byLanes(2<<10, func(int) int { return 24 << 10 }),
		Trial:      Trial{Sorts: KeySorts, From: 1 << 17, To: 1 << 21, Factors: halfOrDouble, With: FinishBuckets},
	})
)

// The parameters of the radix passes that cut a long input into pieces.
var (
	RadixMinBits = declareParam(Param{
		Name: "radix_min_bits", Min: 1, Max: 6,
		Meaning:    "The least bits of order for which a radix pass beats partitions",
		defaultFor: radixMinBits,
		Trial:      Trial{Sorts: KeySorts, From: 1 << 17, To: 1 << 21, Factors: []float64{0.7, 1, 1.3}},
	})
	DistributeMinKeys = declareParam(Param{
		Name: "distribute_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least piece that is distributed; a shorter one is partitioned until it can be finished",
		defaultFor: distributeMinKeys,
		Trial:      Trial{Sorts: KeySorts, Factors: []float64{0.25, 0.5, 1, 2, 4}},
	})
	DistributeBits = declareParam(Param{
		Name: "distribute_bits", Min: 2, Max: 12,
		Meaning:    "The widest digit of a distribution",
		defaultFor: onWideAMD(always(8), byVendor(9, 8)), // as measured on Zen 4, Zen 3 and Skylake
		Trial:      Trial{Sorts: KeySorts, From: 1 << 20, To: 1 << 22, Factors: []float64{0.75, 0.875, 1, 1.125}},
	})
	BlockGroups = declareParam(Param{
		Name: "block_groups", Min: 1, Max: 32,
		Meaning:    "The size of a distribution's blocks, in units of 256 bytes",
		defaultFor: onWideAMD(always(16), always(8)),
		Trial:      Trial{Sorts: KeySorts, From: 1 << 18, To: 1 << 22, Factors: halfOrDouble},
	})
	SplitMinKeys = declareParam(Param{
		Name: "split_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least carrying sort that is cut into pieces first",
		defaultFor: splitMinKeys,
		Trial:      Trial{Sorts: CarryingSorts, Factors: []float64{0.5, 1, 2, 4, 8}},
	})
	SplitPieceKeys = declareParam(Param{
		Name: "split_piece_keys", Min: 16, Max: 1 << 22,
		Meaning:    "The mean size of those pieces",
		defaultFor: splitPieceKeys,
		Trial:      Trial{Sorts: CarryingSorts, From: 1 << 15, To: 1 << 19, Factors: []float64{0.25, 0.5, 1, 2}},
	})
	SplitBits = declareParam(Param{
		Name: "split_bits", Min: 3, Max: 12,
		Meaning:    "The widest digit of that pass",
		defaultFor: always(8),
		Trial:      Trial{Sorts: CarryingSorts, From: 1 << 19, To: 1 << 21, Factors: []float64{0.75, 1, 1.25}},
	})
	ShortPackMaxKeys = declareParam(Param{
		Name: "short_pack_max_keys", Min: 0, Max: 1 << 20,
		Meaning:    "The largest piece of a carrying sort whose leading bits and positions share 32 bits, not 64",
		defaultFor: byLanes(0, func(int) int { return 8 << 10 }), // about one key in 64 then ties with another
		Trial:      Trial{Sorts: CarryingSorts, From: 1 << 12, To: 1 << 16, Factors: []float64{0.5, 1, 2, 4}},
	})
	ParallelMinKeys = declareParam(Param{
		Name: "parallel_min_keys", Min: 64, Max: 1 << 30,
		Meaning:    "The least keys for each thread",
		defaultFor: always(32 << 10), // some ten times the cost of waking one
		Trial:      Trial{From: 1 << 14, To: 1 << 18, Factors: fourfold, Threads: 2},
	})
)

// The parameters of the shortcuts for keys that repeat or are nearly in order.
var (
	CountMaxRange = declareParam(Param{
		Name: "count_max_range", Min: 0, Max: 1 << 22,
		Meaning:    "The widest range of values that is counted",
		defaultFor: shareOfL2(8), // the counters take half of it
		Trial:      Trial{Sorts: KeySorts, From: 1 << 17, To: 1 << 19, Factors: []float64{0.125, 1, 8}},
	})
	CountMinRepeats = declareParam(Param{
		Name: "count_min_repeats", Min: 1, Max: 1 << 10,
		Meaning:    "The least keys for each value in that range",
		defaultFor: countMinRepeats,
		Trial:      Trial{Sorts: AllSorts, From: 1 << 9, To: 1 << 17, Factors: []float64{0.25, 0.5, 1, 4}},
	})
	CountMinValues = declareParam(Param{
		Name: "count_min_values", Min: 1, Max: 1 << 10,
		Meaning:    "The least distinct values that are counted; partitions separate fewer faster",
		defaultFor: Setting.partitionLanes,
		Trial:      Trial{Sorts: KeySorts, From: 1 << 12, To: 1 << 16, Factors: fourfold},
	})
	TallyMinValues = declareParam(Param{
		Name: "tally_min_values", Min: 2, Max: 1 << 16,
		Meaning:    "The same, for values over a wide range, which are counted in a hash table",
		defaultFor: byPartitionLanes(2, func(lanes int) int { return lanes * lanes / 2 }),
		Trial:      Trial{Sorts: KeySorts, From: 1 << 12, To: 1 << 16, Factors: fourfold},
	})
	TallyMinRepeats = declareParam(Param{
		Name: "tally_min_repeats", Min: 1, Max: 1 << 10,
		Meaning:    "The least keys for each value in that table",
		defaultFor: byPartitionLanes(16, func(lanes int) int { return 8 * lanes }), // a value costs about what 32 keys do
		Trial:      Trial{From: 1 << 12, To: 1 << 16, Factors: fourfold},
	})
	TallyMaxValues = declareParam(Param{
		Name: "tally_max_values", Min: 0, Max: 1 << 16,
		Meaning:    "The most values in that table",
		defaultFor: shareOfL2(256), // at four slots a value, it takes a fifth of the cache
		Trial:      Trial{From: 1 << 16, To: 1 << 18, Factors: fourfold},
	})
	CompareMaxValues = declareParam(Param{
		Name: "compare_max_values", Min: 0, Max: 64,
		Meaning:    "The most distinct values that are counted by comparing every key with each",
		defaultFor: byPartitionLanes(0, func(lanes int) int { return 3 * lanes }), // hashing a key costs about three comparisons
		Trial:      Trial{Sorts: KeySorts, From: 1 << 12, To: 1 << 16, Factors: halfOrDouble},
	})
	TailDivisor = declareParam(Param{
		Name: "tail_divisor", Min: 2, Max: 1 << 30,
		Meaning:    "Keys that are out of order are sorted apart and merged, if they are at most one in this many",
		defaultFor: always(8),
		Trial:      Trial{Sorts: KeySorts, From: 1 << 10, To: 1 << 14, Factors: halfOrDouble},
	})
)
