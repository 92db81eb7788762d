package hypercube

import (
	"math"
	"math/rand/v2"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// The functions here decide whether the ranks sort by buckets, and by which digit.

// mayUseBuckets reports whether the caller should leave its keys unsorted until the ranks have
// voted. Buckets are only for plain keys: the radix pass is not stable, carries no weights,
// and may part -0 from +0.
func (h *held[K, I]) mayUseBuckets(j *job) bool {
	isPlain := !h.stable && !j.sharesFollowKeys()
	return isPlain && j.Size() > 1 && len(h.keys) >= bucketMinKeys
}

// vote takes a survey in which the caller says whether its keys suit a radix pass. It waits
// with its sort either way, or the ranks that voted otherwise would wait for that.
func (h *held[K, I]) vote(j *job) (survey[uint64], error) {
	run, b := h.run(j), voteForMerge
	if j.plan.Distributes(engine.KeysOf(h.keys)) {
		b = voteForBuckets
	}
	return takeSurvey(j, &run, b, nil)
}

// bucketsWin reports whether the ranks that voted for buckets hold at least half of the keys.
func bucketsWin(s survey[uint64]) bool {
	var keys int64
	for _, r := range s.reports {
		if r.Body == voteForBuckets {
			keys += r.Held
		}
	}
	return 2*keys >= s.total
}

// tryBuckets sorts by buckets, unless the keys must travel in several levels or no digit
// spreads them. All ranks decide alike.
func (h *held[K, I]) tryBuckets(j *job, s survey[uint64]) (done bool, err error) {
	d := divideByCounts(j, s)
	if h.fanOut(j, slowest(s.reports), d.shares) < j.Size() {
		return false, nil
	}
	digit, err := shareDigit(j, h.keys, s)
	if digit == nil {
		return false, err
	}
	if h.keys, err = sortByBuckets(j, h.keys, digit, d); err != nil {
		return false, err
	}
	j.report(j.statsOut, d.shares)
	return true, nil
}

// shareDigit returns the digit that the root fits to a sample of all keys, or nil if none
// spreads them well. One rank decides, because profiles and processors may differ.
func shareDigit[K Key](j *job, keys []K, s survey[uint64]) (*engine.Digit, error) {
	var before int64
	for _, r := range s.reports[:j.Rank()] {
		before += r.Held
	}
	// All ranks draw the same positions, one from each of as many equal stretches.
	var own []K
	random := rand.New(rand.NewPCG(0, 0))
	for i := range int64(engine.DigitSampleSize) {
		position := (i*s.total+random.Int64N(s.total))/engine.DigitSampleSize - before
		if 0 <= position && position < int64(len(keys)) {
			own = append(own, keys[position])
		}
	}
	sample, _, err := comm.Gatherv(j.Comm, root, own, nil)
	if err != nil {
		return nil, err
	}
	fit := make([]struct {
		Digit   engine.Digit
		Spreads bool
	}, 1)
	if j.Rank() == root {
		fit[0].Spreads = j.plan.FitDigit(&fit[0].Digit, engine.KeysOf(sample), int(min(s.total, math.MaxInt)))
	}
	err = comm.Bcast(j.Comm, root, fit)
	j.lap(&j.stats.Split)
	if err != nil || !fit[0].Spreads {
		return nil, err
	}
	return &fit[0].Digit, nil
}
