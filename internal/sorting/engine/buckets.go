package engine

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
	"github.com/lanesort/lanesort/internal/sorting/words"
)

// The entry points here take a radix sort apart after its first pass, so that ranks can
// make that pass by one digit, trade their buckets, and then finish. In between, the keys
// are encoded: they are words, which ascend as unsigned numbers in the order of the plan.

// A Digit cuts keys of one type into buckets, in the order of a plan. It holds no pointers,
// and means the same on every processor.
type Digit stage.Digit[uint64]

// Buckets returns the number of buckets.
func (d *Digit) Buckets() int { return (*stage.Digit[uint64])(d).Buckets() }

// DigitSampleSize is the length of a sample for [Plan.FitDigit].
const DigitSampleSize = words.DigitSampleSize

// Distributes reports whether grouping keys by a digit is a good start to their sort.
func (p *Plan) Distributes(keys Keys) bool { return p.widths[keys.width].distributes(&p.Options, keys) }

// FitDigit makes a digit for n keys from a sample of them, which it consumes. It reports
// false if it finds none that spreads them well.
func (p *Plan) FitDigit(digit *Digit, sample Keys, n int) bool {
	return p.widths[sample.width].fitDigit(&p.Options, digit, sample, n)
}

// Distribute encodes keys, and groups them by a digit. It sets where each bucket starts,
// and the last ends.
func (p *Plan) Distribute(keys Keys, digit *Digit, edges []int) {
	p.widths[keys.width].distribute(&p.Options, keys, digit, edges)
}

// SortBuckets sorts and decodes the encoded keys between some edges. They are a digit's
// buckets from the first given on.
func (p *Plan) SortBuckets(keys Keys, digit *Digit, first int, edges []int) {
	p.widths[keys.width].sortBuckets(&p.Options, keys, digit, first, edges)
}

// SortEncoded is [Plan.SortBuckets], but leaves the keys encoded.
func (p *Plan) SortEncoded(keys Keys, digit *Digit, first int, edges []int) {
	keys.kind = order.Unsigned
	p.Ascending().SortBuckets(keys, digit, first, edges)
}

// Word returns the i-th of some encoded keys, of four bytes or eight.
func (keys Keys) Word(i int) uint64 {
	if keys.width == widthOf(4) {
		return uint64(raw.Slice[uint32](keys.bytes)[i])
	}
	return raw.Slice[uint64](keys.bytes)[i]
}

func (m *methods[W]) distributes(o *Options, keys Keys) bool {
	words := raw.Slice[W](keys.bytes)
	return m.alone.at(len(words)).Distributes(words, m.code(o, keys))
}

func (m *methods[W]) fitDigit(o *Options, digit *Digit, sample Keys, n int) bool {
	return m.alone.at(n).FitDigit((*stage.Digit[W])(digit), raw.Slice[W](sample.bytes), m.code(o, sample), n, o.Limits)
}

func (m *methods[W]) distribute(o *Options, keys Keys, digit *Digit, edges []int) {
	words := raw.Slice[W](keys.bytes)
	raw.AnnounceWrite(words)
	m.alone.at(len(words)).Distribute(words, m.code(o, keys), (*stage.Digit[W])(digit), edges, o.Limits)
}

func (m *methods[W]) sortBuckets(o *Options, keys Keys, digit *Digit, first int, edges []int) {
	words := raw.Slice[W](keys.bytes)
	raw.AnnounceWrite(words)
	m.alone.at(len(words)).SortBuckets(words, m.code(o, keys), (*stage.Digit[W])(digit), first, edges, o.Limits)
}
