package dirdir

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

func TestPublishedCases(t *testing.T) {
	var cases []struct {
		ID       string
		Src, Dst [][]int64
		Values   [][]int   `json:"src_values"`
		Want     [][]int   `json:"expect_dst_values"`
		Src2D    [][]int64 `json:"src_2d"`
		Dst2D    [][]int64 `json:"dst_2d"`
		Levels   int
		Stride   int64
		At       [][]int `json:"src_position_to_memory"`
		Memory   [][]int `json:"src_memory"`
	}
	data, err := os.ReadFile("testdata/cases.json")
	if err := cmp.Or(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	for _, test := range cases {
		t.Run(test.ID, func(t *testing.T) {
			onEverySpace(t, len(test.Src), func(c *comm.Comm) error {
				me := c.Rank()
				gathers := func(s *schedule.Schedule, err error, owned []int, levels int) error {
					if err != nil {
						return err
					}
					got := make([]int, len(test.Dst[me]))
					field := schedule.Field[int]{Owned: owned, Wanted: got, Levels: levels, OwnedOrder: schedule.ByLevel, WantedOrder: schedule.ByLevel}
					return cmp.Or(schedule.BeginGather(s, field).End(), same(got, test.Want[me]))
				}
				var errs []error
				for _, opt := range []Option{AllowMissing(nil), EqualBuckets(32), StridedBuckets(cmp.Or(test.Stride, 5))} {
					s, err := NewMap(c, test.Src[me], test.Dst[me], opt)
					errs = append(errs, gathers(s, err, test.Values[me], 1))
					if test.At != nil && err == nil {
						s, err = s.Rearranged(schedule.Layout{Len: len(test.At[me]), At: test.At[me]}, schedule.Layout{})
						errs = append(errs, gathers(s, err, test.Memory[me], 1))
					}
				}
				if test.Levels > 0 { // a map of one level, extended to all
					s, err := NewMap(c, test.Src2D[me], test.Dst2D[me])
					errs = append(errs, gathers(s, err, test.Values[me], test.Levels))
				}
				return cmp.Or(errs...)
			})
		})
	}
}

// A decomposition holds every rank's lists.
type decomposition struct{ src, dst [][]int64 }

// serial returns where the lowest rank has its first copy of id.
func (d decomposition) serial(id int64) schedule.Source {
	for rank, src := range d.src {
		if i := slices.Index(src, id); i >= 0 {
			return schedule.Source{Rank: rank, Position: i}
		}
	}
	return schedule.Source{Rank: schedule.Nobody}
}

// check gathers each id's own source, and compares that with a serial lookup.
func (d decomposition) check(c *comm.Comm, opts ...Option) error {
	src, dst := slices.Clone(d.src[c.Rank()]), slices.Clone(d.dst[c.Rank()])
	var missing, wantMissing []int64
	s, err := NewMap(c, src, dst, append(opts, AllowMissing(&missing))...)
	if err != nil {
		return err
	}
	var owned, got, want []schedule.Source
	for i := range src {
		owned = append(owned, schedule.Source{Rank: c.Rank(), Position: i})
	}
	for _, id := range dst {
		got, want = append(got, schedule.Source{Rank: schedule.Nobody}), append(want, d.serial(id))
		if d.serial(id).Rank == schedule.Nobody {
			wantMissing = append(wantMissing, id)
		}
	}
	return cmp.Or(schedule.Gather(s, owned, got), same(got, want), same(missing, wantMissing),
		same([][]int64{src, dst}, [][]int64{d.src[c.Rank()], d.dst[c.Rank()]}))
}

// randomDecomposition has unordered lists, empty ranks, and ids that are sparse,
// negative, held twice, wanted often or held by nobody.
func randomDecomposition(ranks int, r *rand.Rand) decomposition {
	pool := []int64{math.MinInt64, math.MaxInt64, -1}
	for base := int64(r.Uint64()); len(pool) < r.IntN(400); {
		pool = append(pool, base+r.Int64N(50), r.Int64N(100), int64(r.Uint64()))
	}
	d := decomposition{make([][]int64, ranks), make([][]int64, ranks)}
	for _, lists := range [][][]int64{d.src, d.dst} {
		for rank := range ranks {
			for range r.IntN(3) * r.IntN(40) {
				lists[rank] = append(lists[rank], pool[r.IntN(len(pool))])
			}
		}
	}
	return d
}

func TestRandomDecompositions(t *testing.T) {
	for seed := range uint64(68) {
		d := randomDecomposition(1+int(seed%17), rand.New(rand.NewPCG(seed, 1)))
		opts := [][]Option{nil, {EqualBuckets(100)}, {StridedBuckets(7)}}[seed%3]
		if err := faulttest.RunOnAny(len(d.src), seed, func(c *comm.Comm) error { return d.check(c, opts...) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// Each of these has been a fault in a library of this kind. Ids used as tags and
// exchanges that rely on buffering would fail them all.
func TestKnownFaults(t *testing.T) {
	const far = 1 << 60
	for name, d := range map[string]decomposition{
		"src and dst in different orders": {[][]int64{{3, 1, 2}, {6, 5, 4}}, [][]int64{{4, 6, 5}, {2, 3, 1}}},
		"empty ranks before the owners":   {[][]int64{{}, {}, {7}, {}, {8}}, [][]int64{{8, 7}, {}, {}, {7}, {}}},
		"fewer ids than ranks":            {[][]int64{{}, {far}, {}, {}}, [][]int64{{far}, {far}, {far, far}, {far}}},
		"held more than once":             {[][]int64{{5}, {-far, 9, -far}, {9, -far}}, [][]int64{{9}, {-far}, {-far, 9}}},
		"nothing at all":                  {[][]int64{{}, {}}, [][]int64{{}, {}}},
	} {
		t.Run(name, func(t *testing.T) { onEverySpace(t, len(d.src), func(c *comm.Comm) error { return d.check(c) }) })
	}
}

func TestBackToBackWithALateRank(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	all := []decomposition{randomDecomposition(5, r), randomDecomposition(5, r), randomDecomposition(5, r)}
	onEverySpace(t, 5, func(c *comm.Comm) (err error) {
		for i, d := range all {
			if c.Rank() == i {
				time.Sleep(5 * time.Millisecond)
			}
			err = cmp.Or(err, d.check(c))
		}
		return err
	})
}

func TestFaults(t *testing.T) {
	d := decomposition{[][]int64{{3, 1}, {2}}, [][]int64{{2}, {1, 3}}}
	faulttest.Check(t, 2, func(c *comm.Comm) error { return d.check(c) })
}

// manyIDs are enough for a sample, and for pieces that are too long to relay.
func manyIDs(ranks int, r *rand.Rand) (d decomposition) {
	spread := []int64{1, 1 << 40}[r.IntN(2)]
	draw := func() (ids []int64) {
		for range 200 + r.IntN(100) {
			ids = append(ids, spread*r.Int64N(int64(300*ranks)))
		}
		return ids
	}
	for range ranks {
		d.src, d.dst = append(d.src, draw()), append(d.dst, draw())
	}
	return d
}

func TestManyIDs(t *testing.T) {
	for seed := range uint64(12) {
		d := manyIDs(1+int(seed%7), rand.New(rand.NewPCG(seed, 4)))
		if err := faulttest.RunOnAny(len(d.src), seed, func(c *comm.Comm) error { return d.check(c) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	d := manyIDs(2, rand.New(rand.NewPCG(1, 4)))
	faulttest.Check(t, 2, func(c *comm.Comm) error { return d.check(c) })
}

func TestFewIDsTakeFewMessages(t *testing.T) {
	const few = 8
	for name, wants := range map[string]func(me, i, p int, r *rand.Rand) int{
		"the next rank's":  func(me, i, p int, _ *rand.Rand) int { return (me+1)%p*few + i },
		"any":              func(_, _, p int, r *rand.Rand) int { return r.IntN(p * few) },
		"all want one set": func(_, i, _ int, _ *rand.Rand) int { return i },
	} {
		for _, p := range []int{2, 3, 4, 5, 7, 9, 17, 64, 257} {
			sends := make([]int64, p)
			err := local.Run(p, func(c *comm.Comm) error {
				counter, r := &commtest.Counter{Space: c.Space()}, rand.New(rand.NewPCG(uint64(c.Rank()), 5))
				src, dst, got := make([]int64, few), make([]int64, few), make([]int64, few)
				for i := range few {
					src[i], dst[i] = int64(c.Rank()*few+i), int64(wants(c.Rank(), i, p, r))
				}
				s, err := NewMap(comm.New(counter), src, dst)
				if sends[c.Rank()] = counter.Sends.Load(); err != nil {
					return err
				}
				return cmp.Or(schedule.Gather(s, src, got), same(got, dst))
			})
			most := slices.Max(sends)
			t.Logf("%s, %d ranks: %d messages", name, p, most)
			if limit := 10 * math.Log2(float64(p)); err != nil || float64(most) > limit {
				t.Errorf("%s, %d ranks: %d messages, of at most %.0f: %v", name, p, most, limit, err)
			}
		}
	}
}

// Quadratic matching would take hours over this.
func TestOneFullBucket(t *testing.T) {
	const n = 300_000
	err := local.Run(2, func(c *comm.Comm) error {
		src, dst := make([]int64, n), make([]int64, n)
		for i := range src {
			src[i], dst[i] = int64(2*i+c.Rank()), int64(2*(n-i)-1-c.Rank())
		}
		s, err := NewMap(c, src, dst, EqualBuckets(1))
		if err != nil {
			return err
		}
		got := make([]int64, n)
		return cmp.Or(schedule.Gather(s, src, got), same(slices.Equal(got, dst), true))
	})
	if err != nil {
		t.Error(err)
	}
}

func TestBucketsOfClusteredIDsAreBalanced(t *testing.T) {
	const each = 2000
	err := local.Run(32, func(c *comm.Comm) error {
		r, ids := rand.New(rand.NewPCG(uint64(c.Rank()), 3)), make([]int64, each)
		for i := range ids {
			ids[i] = int64(r.IntN(40)/38)<<62 + r.Int64N(1<<20)<<(c.Rank()%3)
		}
		slices.Sort(ids)
		balanced, err := settings{}.rule.bucketing(c, new(scratch.Frame), ids)
		if err != nil {
			return err
		}
		for _, b := range []bucketing{balanced, NewDirectory(c).buckets} {
			arrived, err := ranks.Deliver(c, nil, ranks.Group(nil, groupByBucket(nil, ids, b), ids))
			if err != nil {
				return err
			}
			if len(arrived[0].Data) > each*3/2 {
				return fmt.Errorf("a bucket of %d ids", len(arrived[0].Data))
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// Were each mention to travel, the one id's bucket would send as many answers as all ranks ask.
func TestAnIDThatAllRepeatFillsNoBucket(t *testing.T) {
	const ranks, each = 16, 20_000
	err := local.Run(ranks, func(c *comm.Comm) error {
		counter := &commtest.Counter{Space: c.Space()}
		src, dst, got := make([]int64, each), make([]int64, each), make([]int64, each)
		for i := 0; i < each; i += 2 {
			src[i], dst[i] = int64(i*ranks+c.Rank()), int64(i*ranks+(c.Rank()+1)%ranks)
		}
		s, err := NewMap(comm.New(counter), src, dst)
		if err != nil {
			return err
		}
		// Half are distinct, and each of those is five words: two as held, a question, an answer and a request.
		if sent := counter.BytesSent.Load(); sent > each/2*5*8*3/2 {
			return fmt.Errorf("it sent %d bytes", sent)
		}
		return cmp.Or(schedule.Gather(s, src, got), same(slices.Equal(got, dst), true))
	})
	if err != nil {
		t.Error(err)
	}
}

// A repeat that no sample finds goes to the bucket, where the first copy must win.
func TestARareRepeatIsServedByItsFirstCopy(t *testing.T) {
	for _, spread := range []int64{1, 1 << 40} {
		src := make([]int64, 100_000)
		for i := range src {
			src[i] = int64(i) * spread
		}
		src[77_777] = src[5]
		d := decomposition{[][]int64{src, src}, [][]int64{{src[9], -1}, {src[5], 77_777 * spread}}}
		if err := local.Run(2, func(c *comm.Comm) error { return d.check(c) }); err != nil {
			t.Error(err)
		}
	}
}

func TestBadInputIsAnErrorOnEveryRank(t *testing.T) {
	d := decomposition{[][]int64{{1, 2, 3}, {4, 5, 6, 7}}, [][]int64{{2}, {8, 7, 6}}}
	onEverySpace(t, 2, func(c *comm.Comm) error {
		_, missing := NewMap(c, d.src[c.Rank()], d.dst[c.Rank()])
		_, disagreeing := NewMap(c, nil, nil, EqualBuckets(int64(10+c.Rank())))
		_, zero := NewMap(c, nil, nil, StridedBuckets(0))
		return cmp.Or(failsWith(missing, "rank 1: dirdir: it wants id 8"), failsWith(disagreeing, "rank 1: dirdir: it has EqualBuckets(11)"),
			failsWith(zero, "positive"), d.check(c))
	})
}

func TestDirectory(t *testing.T) {
	onEverySpace(t, 3, func(c *comm.Comm) error {
		d, me := NewDirectory(c), int64(c.Rank())
		only := func(rank int64, ids ...int64) []int64 {
			if me == rank {
				return ids
			}
			return nil
		}
		holds := func(want string) error {
			got, err := d.Lookup([]int64{-10, 1 << 50, 99, -12, -10})
			return cmp.Or(err, same(fmt.Sprint(got), want))
		}
		const registered = "[{0 0} {0 1} {-1 0} {2 0} {0 0}]"
		return cmp.Or(
			d.Register([]int64{-10 - me, 1<<50 + me}, nil), holds(registered),
			failsWith(d.Register(only(1, 99, -12), nil), "rank 1 registers id -12, which rank 2 has registered"),
			failsWith(d.Register([]int64{99}, nil), "registers id 99, and so does rank 1"),
			failsWith(d.Register(only(2, 99, 99), nil), "rank 2: dirdir: it registers id 99 twice"),
			failsWith(d.Register([]int64{100 + me}, []int{1 - c.Rank()}), "rank 2: dirdir: it registers an id at position -1"),
			failsWith(d.Update(only(1, -10), []int{}), "1 ids with 0 positions"),
			failsWith(d.Update(only(1, -10, 99), nil), "rank 1 updates id 99, which is not registered"),
			failsWith(d.Remove(only(2, -10, 99)), "rank 2 removes id 99"),
			holds(registered),
			d.Update(only(1, -12, -10), []int{40, 50}[:len(only(1, 0, 0))]), d.Remove([]int64{1 << 50}), d.Register(only(2, 99), nil),
			holds("[{1 50} {-1 0} {2 0} {1 40} {1 50}]"))
	})
}
