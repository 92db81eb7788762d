package dirdir

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// join replaces each of asked with the address of the first of held that equals it, or
// with nowhere. It is a bucket's matching.
func join(f *scratch.Frame, asked, held, addresses []int64) {
	if len(held) == 0 {
		clear(asked)
		return
	}
	// Up to this many ids in the range for each that is held, an array takes no more memory than hashing does.
	const maxSpread = 3
	least := slices.Min(held)
	if span := uint64(slices.Max(held) - least); span < maxSpread*uint64(len(held)) {
		joinDense(scratch.Borrow[int64](f, int(span)+1), least, asked, held, addresses)
		return
	}
	joinSparse(f, asked, held, addresses)
}

// joinDense is join through an array with a place for every id from least on.
func joinDense(array []int64, least int64, asked, held, addresses []int64) {
	raw.Clear(array)
	for i, id := range slices.Backward(held) {
		array[id-least] = addresses[i]
	}
	for i, id := range asked {
		address := int64(nowhere)
		if offset := uint64(id - least); offset < uint64(len(array)) {
			address = array[offset]
		}
		asked[i] = address
	}
}

// joinSparse is join through hash tables. One for all the ids would miss the cache at every
// look, so it cuts them into parts by their hash, as they were cut into buckets.
func joinSparse(f *scratch.Frame, asked, held, addresses []int64) {
	// A part and its table fit a second-level cache.
	const idsPerPart = 12_000
	// The seeds are random, so that no list of ids is always slow.
	parts, seed := byHash(1+len(held)/idsPerPart, rand.Uint64()), rand.Uint64()
	heldIn, askedIn := newGrouping(f, held, parts), newGrouping(f, asked, parts)
	held, addresses = group(f, heldIn, held).Data, group(f, heldIn, addresses).Data
	answers := group(f, askedIn, asked).Data

	rest, start := answers, f.Mark()
	for part, n := range heldIn.counts {
		t := newTable(f, held[:n], seed)
		for i, id := range rest[:askedIn.counts[part]] {
			rest[i] = nowhere
			if found := *t.slot(id); found != 0 {
				rest[i] = addresses[found-1]
			}
		}
		held, addresses, rest = held[n:], addresses[n:], rest[askedIn.counts[part]:]
		f.Rewind(start)
	}
	ungroup(asked, askedIn, answers)
}

// A table is a hash table, with linear probing, of where each id first is in a list.
type table struct {
	ids   []int64
	slots []uint32 // 1 + an index into ids, or 0 if free
	seed  uint64
}

func newTable(f *scratch.Frame, ids []int64, seed uint64) table {
	// So many are free that most searches end at once, as the processor predicts.
	const slotsPerID = 6
	t := table{ids, scratch.Borrow[uint32](f, slotsPerID*len(ids)+1), seed}
	clear(t.slots)
	for i, id := range slices.Backward(ids) {
		*t.slot(id) = uint32(1 + i)
	}
	return t
}

// slot returns the slot of id, or else the free one that it would take.
func (t *table) slot(id int64) *uint32 {
	at := scaledHash(uint64(id)^t.seed, len(t.slots))
	for t.slots[at] != 0 && t.ids[t.slots[at]-1] != id {
		if at++; at == len(t.slots) {
			at = 0
		}
	}
	return &t.slots[at]
}

// scaledHash returns a number in [0, n) that depends on every bit of x.
func scaledHash(x uint64, n int) int {
	// Odd multipliers with well-mixed bits; the first is from the golden ratio.
	const first, second = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	hi, lo := bits.Mul64(x, first)
	scaled, _ := bits.Mul64((hi^lo)*second, uint64(n))
	return int(scaled)
}
