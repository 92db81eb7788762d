package hypercube

import (
	"math"
	"math/bits"
	"sort"

	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A network is what messages cost, in seconds.
type network struct{ Latency, PerByte float64 }

// defaultNetwork is a cluster's of some years ago, with several ranks on each card.
var defaultNetwork = network{Latency: 2e-6, PerByte: 1 / 5e9}

func networkOf(p *engine.Plan) network {
	if p.Network == nil {
		return defaultNetwork
	}
	return network{p.Network.LatencyNanoseconds / 1e9, 1 / p.Network.BytesPerSecond}
}

// slowest returns the worst of the ranks' networks, which a step must wait for.
func slowest(reports []report) (n network) {
	for _, r := range reports {
		n = network{max(n.Latency, r.Network.Latency), max(n.PerByte, r.Network.PerByte)}
	}
	return n
}

// What a level costs beside its exchange.
const (
	// collectivesEach find the cuts and tell the counts.
	collectivesEach = 8
	// sampleSeconds go into sorting and counting the samples.
	sampleSeconds = 100e-6
	// mergeSeconds put a key that has arrived in order.
	mergeSeconds = 4e-9
)

// levelSeconds models a level that divides some ranks into groups. Each rank has so many
// keys, of so many bytes each.
func (n network) levelSeconds(size, groups int, keys, keyBytes int64) float64 {
	messages := collectivesEach*int64(bits.Len(uint(size-1))) + min(int64(groups), keys)
	// The conversions forbid fused multiply-adds, so that all ranks get the same.
	perKey := float64(float64(keyBytes)*n.PerByte) + mergeSeconds
	return float64(float64(messages)*n.Latency) + float64(float64(keys)*perKey) + sampleSeconds
}

// seconds models all the levels, if each divides its ranks into so many groups.
func (n network) seconds(size, groups int, keys, keyBytes int64) (seconds float64) {
	for left := size; left > 1; left = (left + groups - 1) / groups {
		seconds += n.levelSeconds(left, min(groups, left), keys, keyBytes)
	}
	return seconds
}

// fanOut returns into how many groups the next level should divide some ranks. More
// levels take fewer messages, but move each key more often.
func (n network) fanOut(size int, keys, keyBytes int64) (best int) {
	least := math.Inf(1)
	for levels, groups := 1, size+1; groups > 2; levels++ {
		groups = ceilRoot(size, levels)
		if seconds := n.seconds(size, groups, keys, keyBytes); seconds < least || best == 0 {
			best, least = groups, seconds
		}
	}
	return best
}

// ceilRoot returns the least number, from 2 up, whose given power is at least n.
func ceilRoot(n, power int) int {
	return 2 + sort.Search(n, func(i int) bool {
		left := n
		for range power {
			left = (left + i + 1) / (i + 2)
		}
		return left <= 1
	})
}

// Every rank gathers all keys, and sorts them itself, if no rank has more than its part of
// outrightBytes or more than outrightKeys. That is about what a sample would hold.
const (
	outrightBytes = 16 << 10
	outrightKeys  = 8
)

func isTiny(size, keys, keyBytes int) bool {
	return keys <= outrightBytes/size/keyBytes || keys <= outrightKeys && keys*keyBytes <= outrightBytes/outrightKeys
}

// bucketMinKeys on a rank repay the rounds that vote on buckets, agree on a digit and count by it.
const bucketMinKeys = 1 << 17
