package hypercube

import (
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// An Option changes how a sort runs.
type Option func(*settings)

type settings struct {
	local    []sortkernels.Option
	strategy strategy
	pivots   pivotList
	statsOut *Stats

	balance      balance
	mixedBalance bool // whether options asked for two kinds
	count        int
	weights      []float64
	keepTies     bool

	fanOut int // of every level, in tests; 0 leaves it to the policy
}

// A balance is a way to choose the ranks' shares.
type balance uint8

const (
	evenly balance = iota
	byCounts
	byWeights
)

func (s *settings) setBalance(b balance) {
	s.mixedBalance = s.mixedBalance || s.balance != evenly && s.balance != b
	s.balance = b
}

// sharesFollowKeys reports whether the shares are known only once the keys are searched.
func (s *settings) sharesFollowKeys() bool { return s.balance == byWeights || s.keepTies }

// A strategy is a way to divide the keys among the ranks.
type strategy uint8

const (
	exactSplits strategy = iota
	sampledPivots
	givenPivots
)

// Using passes options, such as [sortkernels.Threads], to the caller's local
// sort. Ranks may differ in all of them but [sortkernels.Descending], which
// reverses the order across the ranks too.
func Using(opts ...sortkernels.Option) Option {
	return func(s *settings) { s.local = append(s.local, opts...) }
}

// Counts gives the caller's result n keys. All ranks must pass it or none, and their n
// must sum to the number of keys. With n = len(keys), every rank keeps its size.
func Counts(n int) Option {
	return func(s *settings) { s.setBalance(byCounts); s.count = n }
}

// Weights gives the ranks equal weight instead of equal numbers of keys: none exceeds
// the mean by more than the heaviest key. It takes a weight for each of the caller's
// keys, finite and not negative, and leaves them alone. All ranks must pass it or none.
// If all weights are zero, the shares are even.
func Weights(w []float64) Option {
	return func(s *settings) { s.setBalance(byWeights); s.weights = w }
}

// KeepTies ends all equal keys on one rank, so that [Splitters.Owner] names the only rank
// that holds a key. Keys are equal if [cmp.Compare] says so, and the rows of an [Order] if
// they tie in every column.
//
// A share that would end among equal keys ends before or after them, whichever is nearer
// by count or by [Weights], and after them if neither is. So no rank exceeds its even share
// by more than the largest set of equal keys, and some ranks may get nothing.
//
// All ranks must pass it or none. It is an error with [Counts] or the classic form, and in
// [Top], [Select] and [Quantiles].
func KeepTies() Option {
	return func(s *settings) { s.keepTies = true }
}

// Classic makes [Sort] run the textbook algorithm, on a power of two of ranks.
// Each rank sorts its keys, and rank 0 picks pivots from a sample. Then, for
// each bit of the rank number from the highest down, the ranks that differ in
// that bit split their keys at a pivot, exchange, and merge.
//
// The order is the same, but the ranks' results are only as even as the pivots
// make them, equal keys all end on one rank, and a result may be in new storage.
// All ranks must pass the option or none. [SortWithIdx] refuses it, because the
// exchanges do not keep ties in order.
func Classic() Option {
	return func(s *settings) { s.strategy = sampledPivots }
}

// ClassicWithPivots is like [Classic] with the caller's pivots: one fewer than
// there are ranks, of the keys' type, and the same on every rank. If they are in
// the order of the sort, rank i gets the keys after pivots[i-1], up to and
// including pivots[i]. Any other order still sorts, but leaves ranks empty.
func ClassicWithPivots[K Key](pivots []K) Option {
	list := pivotList{of: order.TypeOf[K](), words: make([]uint64, len(pivots))}
	for i, pivot := range pivots {
		list.words[i] = order.WordOf(pivot)
	}
	return func(s *settings) { s.strategy, s.pivots = givenPivots, list }
}

// WithStats makes a sort that succeeds overwrite *stats. It costs no messages,
// and ranks may differ in passing it. Each needs a Stats of its own.
func WithStats(stats *Stats) Option {
	return func(s *settings) { s.statsOut = stats }
}
