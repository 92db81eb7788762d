package bench

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/measure/workload"
)

func runOnRanks(t *testing.T, ranks int, cfg Config) (report *Report) {
	t.Helper()
	check(t, local.Run(ranks, func(c *comm.Comm) error {
		r, err := Distributed(c, cfg)
		if c.Rank() == root {
			report = r
		} else if r != nil {
			t.Errorf("rank %d has a report", c.Rank())
		}
		return err
	}))
	return report
}

// wantErrorOnEveryRank also checks that the ranks are still in step afterwards.
func wantErrorOnEveryRank(t *testing.T, ranks int, text string, body func(*comm.Comm) error) {
	t.Helper()
	errs := make([]error, ranks)
	check(t, local.Run(ranks, func(c *comm.Comm) error {
		errs[c.Rank()] = body(c)
		return c.Agree(nil)
	}))
	for _, err := range errs {
		wantError(t, err, text)
		if _, ok := errors.AsType[*comm.RankError](err); !ok {
			t.Errorf("%v is not a RankError", err)
		}
	}
}

func algorithmsOf(rows []Row) (names []string) {
	for _, row := range rows {
		names = append(names, row.Algorithm)
	}
	return distinct(names)
}

func TestSweeps(t *testing.T) {
	report := runOnRanks(t, 5, Config{Sizes: []int64{1001}, Scalings: scalings, Rounds: 2})
	if got := algorithmsOf(report.Rows); !slices.Equal(got, algorithms) {
		t.Errorf("measured %q", got)
	}
	for i, row := range report.Rows {
		keys := int64(1001)
		if row.Scaling == weak {
			keys *= int64(row.Ranks)
		}
		if i < 4 && row.Ranks != []int{1, 2, 4, 5}[i] || row.Keys != keys || len(row.SamplesNs) != 2 ||
			len(row.Phases) == 0 || row.Oversubscribed != (row.Ranks > report.Cores) || badField(row) != "" {
			t.Errorf("row %d is %+v", i, row)
		}
		if want := map[string]int64{noPayload: 8, indexPayload: 16}[row.Payload] * keys; row.Bytes != want || row.AlltoallvNs <= 0 {
			t.Errorf("row %d has %d bytes and a limit of %v ns, want %d and a time", i, row.Bytes, row.AlltoallvNs, want)
		}
	}
}

func TestEveryDistributionAndType(t *testing.T) {
	for _, size := range []int64{2, 300} {
		cfg := Config{Distributions: list("all"), Sizes: []int64{size}, Sweep: []int{4}, Rounds: 1}
		seen := map[string]bool{}
		for _, row := range runOnRanks(t, 4, cfg).Rows {
			seen[row.Distribution] = true
			// The ranks must draw the same value, which the classic form cannot share out.
			if row.Algorithm == classic && row.Distribution == "all-equal" && row.Imbalance != 4 {
				t.Errorf("got %+v, want all keys on one rank", row)
			}
		}
		cfg.Distributions, cfg.Types = nil, list("all")
		for _, row := range runOnRanks(t, 4, cfg).Rows {
			seen[row.Type] = true
		}
		for _, name := range append(distributedNames(), typeNames()...) {
			if !seen[name] {
				t.Errorf("no row of %d keys has %s", size, name)
			}
		}
	}
}

func TestSeedDecidesTheKeys(t *testing.T) {
	deviation := func(seed uint64) float64 {
		cfg := Config{Algorithms: list("classic"), Sizes: []int64{5000}, Sweep: []int{4}, Rounds: 2, Seed: seed}
		return runOnRanks(t, 4, cfg).Rows[0].SizeStdDev
	}
	if a, again, b := deviation(1), deviation(1), deviation(2); a != again || a == b {
		t.Errorf("seeds 1, 1 and 2 gave %v, %v and %v", a, again, b)
	}
}

func TestSeedActsOnEveryGeneratedInput(t *testing.T) {
	cfg := Config{Distributions: list("all"), Payloads: list("none"), Sizes: []int64{200}, Sweep: []int{2}, Rounds: 1}
	jobs, err := distributedJobs(cfg, nil, 2)
	check(t, err)
	// A trial's last input stays in it, as keys to sort or as ids to find.
	inputOf := func(j job, seed uint64) (fingerprints [2]uint64) {
		check(t, local.Run(2, func(c *comm.Comm) error {
			trial, err := newTrial(c, j, nil)
			if err == nil {
				_, err = measure(c, j, trial, Config{Seed: seed, Rounds: 1})
			}
			switch trial := trial.(type) {
			case *sortTrial[uint64]:
				fingerprints[c.Rank()] = trial.before
			case *exchange:
				fingerprints[c.Rank()] = workload.Fingerprint(trial.dst)
			}
			return err
		}))
		return fingerprints
	}
	for _, j := range jobs {
		if first := inputOf(j, 1); first != inputOf(j, 1) || first == inputOf(j, 2) {
			t.Errorf("the seed does not decide the input of %v", j)
		}
	}
}

func TestLimitMovesAllTheBytesEvenly(t *testing.T) {
	check(t, local.Run(3, func(c *comm.Comm) error {
		plain := &alltoallv{c: c, size: 300}
		_, err := measure(c, job{Size: 900, Ranks: 3}, plain, Config{Rounds: 1})
		if !slices.Equal(plain.receivedCounts, []int{100, 100, 100}) {
			t.Errorf("rank %d got parts of %v bytes", c.Rank(), plain.receivedCounts)
		}
		plain.received[150]++
		wantError(t, plain.verify(), "not sent")
		return err
	}))
}

func TestOwnKeysAreCountedOnlyIfNarrow(t *testing.T) {
	for last, want := range map[string]string{
		"7": "hypercube classic counting", "16777213": "hypercube classic", "0.5": "hypercube classic",
	} {
		rows := runOnRanks(t, 3, Config{Input: fileWith(t, strings.Repeat("5\n-3\n", 20)+last), Rounds: 1}).Rows
		if got := algorithmsOf(rows); !slices.Equal(got, list(want)) || rows[2].Keys != 41 {
			t.Errorf("with %s, measured %q, and %+v", last, got, rows[2])
		}
	}
}

func TestSummaryIsOfTheSlowestRank(t *testing.T) {
	round := func(slowest time.Duration) []lap {
		return []lap{{1, [maxPhases]time.Duration{1}, 10}, {slowest, [maxPhases]time.Duration{slowest - 50}, 30}}
	}
	row := summarize(job{}, list("only"), [][]lap{round(900), round(100), round(200)})
	if row.MedianNs != 200 || row.Spread != 0.5 || row.KeysPerSecond != 2e8 || row.Imbalance != 1.5 || row.SizeStdDev != 10 ||
		!slices.Equal(row.Phases, []Phase{{Name: "only", MedianNs: 150}}) {
		t.Errorf("got %+v", row)
	}
}

// A spoiled trial has its result changed before it is verified.
type spoiled struct {
	trial
	spoil func()
}

func (s spoiled) verify() error {
	s.spoil()
	return s.trial.verify()
}

func TestWrongSortIsCaught(t *testing.T) {
	type sorted = *sortTrial[int64]
	// Rank 1 swaps its result with rank 2's, so each is in order and none is lost.
	swapRanks := func(s sorted) {
		if partner := 3 - s.c.Rank(); s.c.Rank() != 0 {
			for _, data := range [][]int64{s.keys, s.idx} {
				sent := comm.Isend(s.c, partner, 0, slices.Clone(data))
				if err := comm.WaitAll(sent, comm.Irecv(s.c, partner, 0, data)); err != nil {
					t.Error(err)
				}
			}
		}
	}
	onRank := func(rank int, spoil func(sorted)) func(sorted) {
		return func(s sorted) {
			if s.c.Rank() == rank {
				spoil(s)
			}
		}
	}
	for _, test := range []struct {
		distribution, payload, want string
		spoil                       func(sorted)
	}{
		{uniform, noPayload, "not sorted", swapRanks},
		{uniform, noPayload, "not sorted", onRank(1, func(s sorted) { slices.Reverse(s.keys[5:7]) })},
		{uniform, noPayload, "not a permutation", onRank(2, func(s sorted) { s.keys[5] = s.keys[4] })},
		{uniform, noPayload, "not a permutation", onRank(2, func(s sorted) { s.keys = s.keys[1:] })},
		{uniform, indexPayload, "not a permutation", onRank(1, func(s sorted) { slices.Reverse(s.idx[5:7]) })},
		{"all-equal", indexPayload, "not sorted", onRank(1, func(s sorted) { slices.Reverse(s.idx[5:7]) })},
		{"all-equal", indexPayload, "not sorted", swapRanks},
	} {
		j := job{Algorithm: exact, Type: "int64", Distribution: test.distribution, Payload: test.payload, Scaling: strong, Size: 300, Ranks: 3}
		wantErrorOnEveryRank(t, 3, test.want, func(c *comm.Comm) error {
			right, _ := newHypercubeSort[int64](c, j, nil)
			_, err := measure(c, j, spoiled{right, func() { test.spoil(right.(sorted)) }}, Config{})
			return err
		})
	}
}

func TestWrongExchangeIsCaught(t *testing.T) {
	for algorithm, want := range map[string]string{directory: "not its owner's", gather: "not its owner's", scatter: "the sums"} {
		j := job{Algorithm: algorithm, Type: "int64", Distribution: neighbours, Payload: noPayload, Scaling: strong, Size: 300, Ranks: 3}
		wantErrorOnEveryRank(t, 3, want, func(c *comm.Comm) error {
			right := newExchange(c, j)
			_, err := measure(c, j, spoiled{right, func() {
				if e := right.(*exchange); c.Rank() == 2 {
					slices.Reverse(e.wanted[:2])
					slices.Reverse(e.owned[:2])
				}
			}}, Config{})
			return err
		})
	}
}

func TestDistributedRefuses(t *testing.T) {
	wide := fileWith(t, "0\n1\n99999999\n")
	for want, cfg := range map[string]Config{
		"pdq is measured only on one":   {Algorithms: list("pdq")},
		"cannot sweep to 4":             {Sweep: []int{4}},
		`unknown scaling "hard"`:        {Scalings: list("hard")},
		"power of two":                  {Algorithms: list("classic"), Sweep: []int{2, 3}},
		"must be integers":              {Algorithms: list("hypercube counting"), Types: list("float32")},
		"must be from range-1000":       {Algorithms: list("counting"), Distributions: list("zipf")},
		"no payload":                    {Algorithms: list("gather"), Payloads: list("index")},
		"only of uint64":                {Distributions: list("staggered"), Types: list("int8")},
		"must be uniform or neighbours": {Input: wide, Algorithms: list("dirdir")},
		"range of 2^24":                 {Input: wide, Algorithms: list("counting")},
		"holds only 3 keys":             {Input: wide, Sizes: []int64{2}, Scalings: list("weak")},
		"line 2":                        {Input: fileWith(t, "1\n2,5\n")},
	} {
		wantErrorOnEveryRank(t, 3, want, func(c *comm.Comm) error {
			_, err := Distributed(c, cfg)
			return err
		})
	}
}
