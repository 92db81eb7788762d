package words

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// Bounds are two words outside which no word of a piece lies. A piece inherits them from its
// pivots or its digit, at no cost.
type bounds[W order.Word] struct {
	lo, hi W
	tight  bool // whether both are among the words
}

func anyWord[W order.Word]() bounds[W] { return bounds[W]{hi: ^W(0)} }

func (b bounds[W]) span() W { return b.hi - b.lo }

// cut returns the bounds of the words below a pivot, and those of the rest.
func (b bounds[W]) cut(pivot W) (below, above bounds[W]) {
	return bounds[W]{lo: b.lo, hi: pivot - 1}, bounds[W]{lo: pivot, hi: b.hi}
}

// ofBucket returns the bounds of the words that a digit puts in the given bucket.
func (b bounds[W]) ofBucket(digit *stage.Digit[W], bucket int) bounds[W] {
	lo, hi := b.lo, b.hi
	if bucket > 0 {
		lo = digit.Start(bucket)
	}
	if bucket+1 < digit.Buckets() {
		hi = digit.Start(bucket+1) - 1
	}
	return bounds[W]{lo: lo, hi: hi}
}

// without returns the bounds that are left once all the copies of a word are gone.
func (b bounds[W]) without(word W) bounds[W] {
	return bounds[W]{lo: b.lo + raw.OneIf[W](word == b.lo), hi: b.hi - raw.OneIf[W](word == b.hi)}
}

// tighten makes b tight, which takes a pass over the keys unless it is already.
func (b *bounds[W]) tighten(stages *stage.Table[W], keys []W, code order.Code[W]) {
	if !b.tight {
		b.lo, b.hi = stages.Bounds(keys, code)
		b.tight = true
	}
}
