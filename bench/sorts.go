package bench

import (
	"slices"
	"time"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/sortkernels"
)

// A sortTrial is the trial of a distributed sort.
type sortTrial[K sortkernels.Key] struct {
	c      *comm.Comm
	job    job
	phases []string
	sort   func() ([maxPhases]time.Duration, error) // replaces keys and idx

	fixed   []K // the input of every round, if isFixed
	isFixed bool
	keys    []K
	idx     []int64
	before  uint64 // the fingerprint of the input
}

func newSortTrial[K sortkernels.Key](c *comm.Comm, j job, in *input) (t *sortTrial[K], err error) {
	t = &sortTrial[K]{c: c, job: j}
	if in != nil {
		t.fixed, err = dealInput[K](c, j, in)
		t.isFixed = true
	}
	return t, err
}

func newHypercubeSort[K sortkernels.Key](c *comm.Comm, j job, in *input) (trial, error) {
	t, err := newSortTrial[K](c, j, in)
	var s hypercube.Stats
	opts := []hypercube.Option{hypercube.WithStats(&s)}
	t.phases = []string{"setup", "split", "exchange", "sort"}
	if j.Algorithm == classic {
		opts, t.phases = append(opts, hypercube.Classic()), append(t.phases, "merge")
	}
	t.sort = func() (_ [maxPhases]time.Duration, err error) {
		if j.Carries() {
			t.keys, t.idx, err = hypercube.SortWithIdx(c, t.keys, t.idx, opts...)
		} else {
			t.keys, err = hypercube.Sort(c, t.keys, opts...)
		}
		return [...]time.Duration{s.Setup, s.Split, s.Exchange, s.Sort, s.Merge}, err
	}
	return t, err
}

func newIntegerSort[K constraints.Integer](c *comm.Comm, j job, in *input) (trial, error) {
	if j.Algorithm != counting {
		return newHypercubeSort[K](c, j, in)
	}
	t, err := newSortTrial[K](c, j, in)
	t.phases = []string{"sort"} // the call cannot be split from outside
	t.sort = func() (_ [maxPhases]time.Duration, err error) {
		start := time.Now()
		if j.Carries() {
			err = countingsort.SortWithIdx(c, t.keys, t.idx)
		} else {
			err = countingsort.Sort(c, t.keys)
		}
		return [maxPhases]time.Duration{time.Since(start)}, err
	}
	return t, err
}

func (t *sortTrial[K]) phaseNames() []string { return t.phases }

func (t *sortTrial[K]) prepare(seed uint64) error {
	// A hard input is drawn once, since another draw may have another length.
	if hard, ok := hardInputs[t.job.Distribution]; ok && !t.isFixed {
		each := max(t.job.Keys()/int64(t.job.Ranks), 1)
		t.fixed, t.isFixed = raw.Slice[K](hard.SeededKeys(seed, t.c.Rank(), t.c.Size(), int(each))), true
	}
	if t.isFixed {
		t.keys = append(t.keys[:0], t.fixed...)
	} else {
		_, length := t.job.Share(t.c.Rank())
		t.keys = resize(t.keys, int(length))
		workload.FillPart(t.keys, workload.Distribution(t.job.Distribution), seed, t.c.Rank())
	}
	if !t.job.Carries() {
		t.before = workload.Fingerprint(t.keys)
		return nil
	}
	first := []int64{int64(len(t.keys))}
	err := comm.Exscan(t.c, first, comm.Sum)
	t.idx = resize(t.idx, len(t.keys))
	for i := range t.idx {
		t.idx[i] = first[0] + int64(i)
	}
	t.before = workload.FingerprintPairs(t.keys, t.idx)
	return err
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (t *sortTrial[K]) run() (lap, error) {
	phases, err := t.sort()
	return lap{Phases: phases, Len: len(t.keys)}, err
}

func (t *sortTrial[K]) verify() error {
	if t.job.Carries() {
		return sortcases.VerifyWithIdx(t.c, t.keys, t.idx, t.before)
	}
	return sortcases.Verify(t.c, t.keys, t.before)
}
