package hypercube

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
)

// checkBalance returns why Counts, Weights or KeepTies do not fit a call on n keys, or nil.
func (s *settings) checkBalance(n int) error {
	switch {
	case s.keepTies && s.balance == byCounts:
		return errors.New("hypercube: Counts and KeepTies exclude each other")
	case s.keepTies && s.strategy != exactSplits:
		return errors.New("hypercube: the classic form takes no KeepTies")
	case s.balance == evenly:
		return nil
	case s.mixedBalance:
		return errors.New("hypercube: Counts and Weights exclude each other")
	case s.strategy != exactSplits:
		return errors.New("hypercube: the classic form takes neither Counts nor Weights")
	case s.count < 0:
		return fmt.Errorf("hypercube: Counts(%d) is negative", s.count)
	case s.balance == byWeights && len(s.weights) != n:
		return fmt.Errorf("hypercube: %d keys but %d weights", n, len(s.weights))
	}
	for i, w := range s.weights {
		if !(w >= 0 && w <= math.MaxFloat64) {
			return fmt.Errorf("hypercube: weight %d is %v, not a finite number from 0 up", i, w)
		}
	}
	return nil
}

// A weightSummary gives the sum of some weights in a form that cannot overflow.
type weightSummary struct {
	Heaviest float64
	Multiple float64 // of the heaviest
}

func summarize(weights []float64) (s weightSummary) {
	for _, w := range weights {
		s.Heaviest = max(s.Heaviest, w)
	}
	if s.Heaviest > 0 {
		for _, w := range weights {
			s.Multiple += w / s.Heaviest
		}
	}
	return s
}

// weightBits hold the sum of all weights, with room to spare for their rounding.
const weightBits = 61

// weightScale returns the power of two that makes all ranks' weights sum to nearly
// weightBits bits. It reports false if they are all zero.
func weightScale(reports []report) (exponent int, ok bool) {
	var all weightSummary
	for _, r := range reports {
		all.Heaviest = max(all.Heaviest, r.Weights.Heaviest)
	}
	if all.Heaviest == 0 {
		return 0, false
	}
	for _, r := range reports {
		// The conversion forbids a fused multiply-add, which only some ranks might have.
		all.Multiple += float64(r.Weights.Multiple * (r.Weights.Heaviest / all.Heaviest))
	}
	_, heaviestBits := math.Frexp(all.Heaviest)
	_, multipleBits := math.Frexp(all.Multiple)
	return weightBits - heaviestBits - multipleBits, true
}

// setWeights gives run the job's weights as whole numbers, whose sums are the same in any
// order. It returns the cut after all keys. If those all weigh nothing, they count alike.
func setWeights[S splitters.Key](j *job, run *splitters.Run[S], reports []report, total int64) (splitters.Cut, error) {
	end := splitters.Cut{Own: run.Len, Keys: total, Weight: total}
	exponent, ok := weightScale(reports)
	if !ok {
		return end, nil
	}
	// Either factor alone is a finite float, even if the weights are subnormal.
	first, second := math.Ldexp(1, exponent/2), math.Ldexp(1, exponent-exponent/2)
	run.Weights = scratch.Numbers[int64](j.frame, run.Len+1)
	run.Weights[0] = 0
	for i, w := range j.weights {
		run.Weights[i+1] = run.Weights[i] + int64(math.Round(w*first*second))
	}
	sum := []int64{run.Weights[run.Len]}
	err := comm.Allreduce(j.Comm, sum, comm.Sum)
	end.Weight = sum[0]
	return end, err
}

// multiplesOfMean returns the weight that all but the last of some ranks should bring the
// sum to, rounded up.
func multiplesOfMean(total int64, size int) []int64 {
	multiples := make([]int64, size-1)
	for i := range multiples {
		hi, lo := bits.Mul64(uint64(total), uint64(i+1))
		multiple, remainder := bits.Div64(hi, lo, uint64(size))
		multiples[i] = int64(multiple + min(remainder, 1))
	}
	return multiples
}
