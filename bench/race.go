package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// batchKeys is about the least keys that are timed at once. Short arrays come
// many to a batch, all different, so that the branch predictor cannot learn them.
const batchKeys = 1 << 16

// A batch is arrays of n keys, end to end.
type batch[K sortkernels.Key] struct {
	n           int
	dealt, keys []K     // the input, and the copy that is sorted
	idx         []int64 // nil without a payload
}

func newBatch[K sortkernels.Key](j job) *batch[K] {
	b := &batch[K]{n: int(j.size)}
	total := max(batchKeys/b.n, 1) * b.n
	b.dealt, b.keys = make([]K, total), make([]K, total)
	if j.carries() {
		b.idx = make([]int64, total)
	}
	return b
}

func (b *batch[K]) arrays() int { return len(b.keys) / b.n }

func (b *batch[K]) reset() {
	copy(b.keys, b.dealt)
	number(b.idx, 0)
}

func number(idx []int64, first int64) {
	for i := range idx {
		idx[i] = first + int64(i)
	}
}

// timeEach returns how long it takes to call sort with the bounds of every array.
func (b *batch[K]) timeEach(sort func(from, to int)) time.Duration {
	start := time.Now()
	for from := 0; from < len(b.keys); from += b.n {
		sort(from, from+b.n)
	}
	return time.Since(start)
}

func (b *batch[K]) isSorted() bool {
	for from := 0; from < len(b.keys); from += b.n {
		sorted, keys := b.keys[from:from+b.n], b.dealt[from:from+b.n]
		if b.idx == nil && !workload.IsSortOf(sorted, keys) ||
			b.idx != nil && !workload.IsStableSortOf(sorted, b.idx[from:], keys, int64(from)) {
			return false
		}
	}
	return true
}

// A contestant sorts every array of a batch.
type contestant struct {
	name, kernel string
	sort         func() time.Duration
}

func (b *batch[K]) contestant(name string) contestant {
	if name == standard {
		return contestant{name: name, sort: b.standardSort()}
	}
	var opts []sortkernels.Option
	if name != registry {
		opts = append(opts, sortkernels.WithKernel(name))
	}
	sort, carry := sortkernels.GetSortFunction[K](opts...), sortkernels.GetSortWithIdxFunction[K, int64](opts...)
	return contestant{name, sortkernels.Explain[K](b.n, b.idx != nil, opts...).Kernel, func() time.Duration {
		if b.idx == nil {
			return b.timeEach(func(from, to int) { sort(b.keys[from:to]) })
		}
		return b.timeEach(func(from, to int) { carry(b.keys[from:to], b.idx[from:to]) })
	}}
}

type pair[K sortkernels.Key] struct {
	key K
	idx int64
}

// standardSort gives a payload to the stable sort in the layout that it needs,
// and does not count the conversions.
func (b *batch[K]) standardSort() func() time.Duration {
	if b.idx == nil {
		return func() time.Duration { return b.timeEach(func(from, to int) { slices.Sort(b.keys[from:to]) }) }
	}
	pairs := make([]pair[K], len(b.keys))
	return func() time.Duration {
		for i := range pairs {
			pairs[i] = pair[K]{b.keys[i], b.idx[i]}
		}
		elapsed := b.timeEach(func(from, to int) {
			slices.SortStableFunc(pairs[from:to], func(x, y pair[K]) int { return cmp.Compare(x.key, y.key) })
		})
		for i, p := range pairs {
			b.keys[i], b.idx[i] = p.key, p.idx
		}
		return elapsed
	}
}

// raceKernels measures one job of the kernel suite.
func raceKernels[K sortkernels.Key](cfg Config, j job, in *input) ([]Row, error) {
	b := newBatch[K](j)
	var contestants []contestant
	for _, name := range choose(cfg.Algorithms, contestantNames()) {
		contestants = append(contestants, b.contestant(name))
	}
	r := rand.New(rand.NewPCG(cfg.Seed, uint64(j.size)))
	return b.race(j, contestants, cfg.rounds(int64(len(b.keys))), func(keys []K) error {
		if in != nil {
			return readStretch(in, keys, r)
		}
		workload.Fill(keys, workload.Distribution(j.distribution), r)
		return nil
	})
}

// race has the contestants take turns on the same arrays, which deal fills anew
// for each round. A first round only warms up.
func (b *batch[K]) race(j job, contestants []contestant, rounds int, deal func([]K) error) ([]Row, error) {
	times := make([][]time.Duration, len(contestants))
	turns := rand.New(rand.NewPCG(0, uint64(j.size)))
	for range 1 + rounds {
		for keys := range slices.Chunk(b.dealt, b.n) {
			if err := deal(keys); err != nil {
				return nil, err
			}
		}
		// In a fixed order, or a rotating one, the same kernel would always pay
		// for waking the vector units after scalar code.
		for _, i := range turns.Perm(len(contestants)) {
			b.reset()
			times[i] = append(times[i], contestants[i].sort())
			if !b.isSorted() {
				return nil, fmt.Errorf("%s gave a wrong result for %v", contestants[i].name, j)
			}
		}
	}
	rows := make([]Row, len(contestants))
	for i, c := range contestants {
		rows[i] = newRow(j, j.size, b.arrays(), times[i][1:])
		rows[i].Algorithm, rows[i].Kernel = c.name, c.kernel
	}
	return rows, nil
}
