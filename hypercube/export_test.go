package hypercube

import "github.com/lanesort/lanesort/comm"

// FanOut makes every level divide the ranks into so many groups, whatever the policy says.
func FanOut(groups int) Option { return func(s *settings) { s.fanOut = groups } }

// BucketMinKeys on a rank make Sort consider buckets.
const BucketMinKeys = bucketMinKeys

// TryBuckets sorts by buckets, however few the keys are, if a digit spreads them.
func TryBuckets[K Key](c *comm.Comm, keys []K, opts ...Option) (sorted []K, done bool, err error) {
	j := newJob(opts)
	defer j.close()
	if err := j.open(c, "hypercube.TryBuckets", "sorts", len(keys), nil); err != nil {
		return nil, false, err
	}
	h := held[K, struct{}]{keys: keys}
	s, err := h.vote(j)
	if err != nil {
		return nil, false, err
	}
	done, err = h.tryBuckets(j, s)
	return h.keys, done, err
}
