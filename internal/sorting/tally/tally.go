// Package tally counts the copies of each key in a hash table. It serves few
// values over a wide range, such as floats that hold whole numbers.
package tally

import (
	"math/bits"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

const (
	// SlotsPerValue keeps most keys in the slot that they hash to.
	SlotsPerValue = 4
	// ampleSlots fit the first-level cache. A table for few values has up to so many, since
	// each key that is not in its own slot costs as much as twenty that are.
	ampleSlots = 1 << 11
	// keysPerSlot keeps the time to clear those slots small.
	keysPerSlot = 8
	// Headroom is how many times more values there may be than a sample suggests. It also
	// bounds the time that is lost when there prove to be too many.
	Headroom = 2
	// maxProbes bounds the time for a key, whatever collides with it.
	maxProbes = 16
)

// A Table counts fewer than 2^32 keys.
type Table[W order.Word] struct {
	// Values are the distinct keys seen. The caller may reorder them.
	Values []W

	// Every slot starts out holding the first key, so that the loop needs no test
	// for an empty one. Only home is really that key's.
	slots  []W
	counts []uint32
	hash   hasher[W]
	first  W
	home   int
}

// New returns a table for up to limit values among keys, if f has room. It counts none yet.
func New[W order.Word](f *scratch.Frame, keys []W, limit int) (t Table[W], ok bool) {
	first, wanted := keys[0], max(SlotsPerValue*limit, min(len(keys)/keysPerSlot, ampleSlots))
	slots := 1 << bits.Len(uint(wanted-1))
	if !f.Reserve(scratch.Size[W](slots) + scratch.Size[uint32](slots) + scratch.Size[W](limit)) {
		return t, false
	}
	t = Table[W]{slots: scratch.Numbers[W](f, slots), counts: scratch.Numbers[uint32](f, slots), first: first}
	t.hash = chooseHasher(keys, t.slots, rand.Uint64())
	t.home, t.Values = t.hash.slot(first), scratch.Numbers[W](f, limit)[:1]
	t.Values[0] = first
	clear(t.counts)
	t.slots[0] = first
	for done := 1; done < slots; done *= 2 {
		copy(t.slots[done:], t.slots[:done])
	}
	return t, true
}

// Slots returns the number of slots.
func (t *Table[W]) Slots() int { return len(t.slots) }

// Copies returns how often one of Values has been counted.
func (t *Table[W]) Copies(key W) int { return int(t.counts[t.Slot(key)]) }

// Slot returns a key's slot, which it claims if need be, or -1 if it cannot.
func (t *Table[W]) Slot(key W) int {
	for probe := range maxProbes {
		i := (t.hash.slot(key) + probe) & (len(t.slots) - 1)
		if t.slots[i] == t.first && i != t.home {
			if len(t.Values) == cap(t.Values) {
				return -1
			}
			t.slots[i], t.Values = key, append(t.Values, key)
		}
		if t.slots[i] == key {
			return i
		}
	}
	return -1
}

// Count counts keys, and reports false if they do not fit.
func (t *Table[W]) Count(keys []W) bool {
	for {
		if keys = keys[t.countAtHome(keys):]; len(keys) == 0 {
			return true
		}
		slot := t.Slot(keys[0])
		if slot < 0 {
			return false
		}
		t.counts[slot]++
		keys = keys[1:]
	}
}

// countAtHome counts keys up to the first that is not in the slot it hashes to. On
// its own, it keeps its state in registers.
//
//go:noinline
func (t *Table[W]) countAtHome(keys []W) int {
	slots, counts, hash := t.slots, t.counts[:len(t.slots)], t.hash
	for i, key := range keys {
		home := hash.slot(key)
		if slots[home] != key {
			return i
		}
		counts[home]++
	}
	return len(keys)
}

// Collect adds keys to Values without counting them, up to the first that does not fit, and returns
// their number.
func (t *Table[W]) Collect(keys []W) (n int) {
	for ; ; n++ {
		if n += t.skipAtHome(keys[n:]); n == len(keys) || t.Slot(keys[n]) < 0 {
			return n
		}
	}
}

//go:noinline
func (t *Table[W]) skipAtHome(keys []W) int {
	slots, hash := t.slots, t.hash
	for i, key := range keys {
		if slots[hash.slot(key)] != key {
			return i
		}
	}
	return len(keys)
}

// RemoveCollected copies keys to dst, but for most copies of Values, and returns how many it has kept.
// Dst may overlap keys if it does not start after them.
//
//go:noinline
func (t *Table[W]) RemoveCollected(dst, keys []W) (kept int) {
	slots, hash := t.slots, t.hash
	for _, key := range keys {
		dst[kept] = key
		kept += raw.OneIf[int](slots[hash.slot(key)] != key)
	}
	return kept
}

// Label is Count, and also sets labels[i] to the slot of keys[i]. There must be at
// most 2^16 slots.
func (t *Table[W]) Label(labels []uint16, keys []W) bool {
	for done := 0; ; done++ {
		if done += t.labelAtHome(labels[done:], keys[done:]); done == len(keys) {
			return true
		}
		slot := t.Slot(keys[done])
		if slot < 0 {
			return false
		}
		labels[done] = uint16(slot)
		t.counts[slot]++
	}
}

//go:noinline
func (t *Table[W]) labelAtHome(labels []uint16, keys []W) int {
	labels, slots, counts, hash := labels[:len(keys)], t.slots, t.counts[:len(t.slots)], t.hash
	for i, key := range keys {
		home := hash.slot(key)
		if slots[home] != key {
			return i
		}
		labels[i] = uint16(home)
		counts[home]++
	}
	return len(keys)
}
