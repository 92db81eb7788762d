package stage

import (
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/internal/sorting/order"
)

func TestBucketsStartExactly(t *testing.T) {
	r, float := rand.New(rand.NewPCG(7, 7)), order.CodeOf[uint64](order.Float)
	for round := range 6000 {
		var d Digit[uint64]
		buckets, lo := 2+r.IntN(300), r.Uint64()>>(1+r.IntN(63))
		d.Reset(lo, lo+uint64(buckets)+r.Uint64()>>(2+r.IntN(62)), buckets)
		if round%3 == 0 && !d.ResetByValue(order.WordOf(-r.ExpFloat64()), order.WordOf(r.ExpFloat64()), buckets, float) {
			t.Fatal("ordinary floats have no digit by value")
		}
		if round%2 == 0 {
			d.Bend(buckets, []Knot{{}, {1 + r.Uint32N(d.Cells()-1), r.Float64() / 2}})
		}
		for bucket := 1; bucket < d.Buckets(); bucket += 1 + r.IntN(20) {
			if start := d.Start(bucket); d.Of(start) < bucket || d.Of(start-1) >= bucket {
				t.Fatalf("%+v: bucket %d does not start at %d", d, bucket, start)
			}
		}
	}
}

// A counting sort relies on it.
func TestEachWordOfANarrowRangeHasItsOwnBucket(t *testing.T) {
	const lo = 1<<32 - 2*MaxBuckets
	for values := uint32(1); values <= MaxBuckets; values += 1 + values/16 {
		var d Digit[uint32]
		d.Reset(lo, lo+values-1, int(values))
		for i := range values {
			if d.Of(lo+i) != int(i) {
				t.Fatalf("word %d of %d is in bucket %d", i, values, d.Of(lo+i))
			}
		}
	}
}
