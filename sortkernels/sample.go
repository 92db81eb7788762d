package sortkernels

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/sorting/leaf"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

const (
	minSample = 32
	maxSample = 128
)

// A sampler draws words at random.
type sampler[W order.Word] struct {
	buffer [maxSample]W
	state  uint64
}

// restart is called for each sort, so that the same keys take the same passes,
// and the same scratch, whatever was sorted before.
func (s *sampler[W]) restart() { s.state = 0 }

// below returns a number from 0 to n-1. The generator is Knuth's MMIX, whose
// high bits are good enough to break up any pattern that is not aimed at it.
func (s *sampler[W]) below(n int) int {
	s.state = s.state*6364136223846793005 + 1442695040888963407
	i, _ := bits.Mul64(s.state, uint64(n))
	return int(i)
}

// pick returns one word from each of several equal stretches of words, of which
// there are at least minSample. It is valid until the next call.
func (s *sampler[W]) pick(words []W) []W {
	picked := s.buffer[:min(max(1<<bits.Len(uint(len(words)>>9)), minSample), maxSample)]
	step := len(words) / len(picked)
	for i := range picked {
		picked[i] = words[i*step+s.below(step)]
	}
	return picked
}

// draw returns a sample of the words that keys encode to.
func (s *sampler[W]) draw(leaves *leaf.Set[W], keys []W, code order.Code[W]) sample[W] {
	picked := s.pick(keys)
	if !code.IsIdentity() {
		leaves.Encode(picked, picked, code)
	}
	return newSample(leaves, picked)
}

// A sample is a few words of a piece, sorted.
type sample[W order.Word] []W

func newSample[W order.Word](leaves *leaf.Set[W], picked []W) sample[W] {
	if len(picked) <= leaves.MaxSmall() {
		leaves.SortSmall(picked, picked)
	} else {
		slices.Sort(picked)
	}
	return picked
}

func (s sample[W]) least() W    { return s[0] }
func (s sample[W]) median() W   { return s[len(s)/2] }
func (s sample[W]) greatest() W { return s[len(s)-1] }

// pivot returns the word that cuts s most nearly in half with the lesser words
// on one side. It is above the least word, and s must hold two values.
func (s sample[W]) pivot() W {
	for down, up := len(s)/2, len(s)/2; ; down, up = max(down-1, 1), min(up+1, len(s)-1) {
		if s[down-1] != s[down] {
			return s[down]
		}
		if s[up-1] != s[up] {
			return s[up]
		}
	}
}

// dominated reports whether one value makes up more than three quarters of s.
func (s sample[W]) dominated() bool {
	quarter := len(s) / 4
	if s[quarter] != s[3*quarter] {
		return false
	}
	for i, word := range s[:quarter] {
		if word == s[i+3*quarter] {
			return true
		}
	}
	return false
}

// crowding returns how much denser than the mean, over the range from lo to hi,
// the densest 1/parts of s is. It discounts what chance alone would show.
func (s sample[W]) crowding(parts int, lo, hi W) float64 {
	window, narrowest := len(s)/parts, hi-lo
	for i, word := range s[window:] {
		narrowest = min(narrowest, word-s[i])
	}
	chance := 1 + 0.6*float64(parts)/math.Sqrt(float64(window))
	return float64(hi-lo) / (float64(narrowest) + 1) / float64(parts) / chance
}

// clustered reports whether s falls into far fewer of a digit's buckets than
// words drawn evenly would.
func (s sample[W]) clustered(digit leaf.Digit[W]) bool {
	hit, last := 0, -1
	for _, word := range s {
		bucket := digit.Of(word)
		hit, last = hit+min(bucket-last, 1), bucket
	}
	// This is a little under the expected number, and cheaper.
	expected := len(s) * digit.Buckets() / (len(s) + digit.Buckets())
	return hit < expected*9/10
}

// values estimates the number of distinct values in the piece from the repeats
// in s. It is no use beyond half the square of the sample's size.
func (s sample[W]) values() int {
	distinct := s.distinct()
	if repeats := len(s) - distinct; repeats > 1 {
		return max(distinct*len(s)/(2*repeats), distinct)
	}
	return math.MaxInt
}

func (s sample[W]) distinct() int {
	n := 1
	for i := 1; i < len(s); i++ {
		if s[i] != s[i-1] {
			n++
		}
	}
	return n
}

// weights[n] is n*log2(n).
var weights = func() (w [maxSample + 1]float32) {
	for n := 1; n < len(w); n++ {
		w[n] = float32(float64(n) * math.Log2(float64(n)))
	}
	return w
}()

// entropy estimates how many bits of order a pass by a digit finds, where a
// partition finds one. It cannot exceed the logarithm of the sample's size.
func (s sample[W]) entropy(digitOf func(W) int) float32 {
	sum, start, bucket := weights[len(s)], 0, digitOf(s[0])
	for i, word := range s {
		if next := digitOf(word); next != bucket {
			sum -= weights[i-start]
			start, bucket = i, next
		}
	}
	return (sum - weights[len(s)-start]) / float32(len(s))
}

// digit returns the best digit of at most the given buckets, and its entropy.
// Leaving out the sample's extremes helps with long tails, but each word
// outside a digit's range costs a mispredicted branch.
func (s sample[W]) digit(buckets int) (best leaf.Digit[W], entropy float32) {
	for i, trim := range [...]int{0, 1, len(s) / 32} {
		lo, hi := s[trim], s[len(s)-1-trim]
		if lo == hi {
			break
		}
		digit := leaf.NewDigit(lo, hi, int(min(uint64(buckets), uint64(hi-lo))))
		if e := s.entropy(digit.Of); i == 0 || e > entropy+0.75 {
			best, entropy = digit, e
		}
	}
	return best, entropy
}
