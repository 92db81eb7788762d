package stage

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// A Ruler measures where a word lies in a range, as a cell: a number of up to cellBits
// that never falls as the word grows. It goes either by the word itself, or by the value
// of the float that the word stands for. It holds the fields below.
type Ruler = [8]uint64

// The fields of a Ruler.
const (
	rulerLo = iota // words outside the range count as its ends
	rulerHi
	rulerShift    // by word: the cell is the distance from lo, without this many bits
	rulerNegative // by value: these three are the order.Code
	rulerFlip
	rulerOffset
	rulerOrigin // the bits of the float at lo
	rulerScale  // and of the one that turns a distance from there into a cell
)

// cellBits keeps a cell below the start of an unused segment, as signed numbers too.
const cellBits = 30

func wordRuler[W order.Word](lo, hi W) Ruler {
	return Ruler{rulerLo: uint64(lo), rulerHi: uint64(hi), rulerShift: uint64(max(bits.Len64(uint64(hi-lo))-cellBits, 0))}
}

// valueRuler reports false unless both ends are finite, and far enough apart for the
// arithmetic to be the same when a C library has turned subnormal numbers off.
func valueRuler[W order.Word](lo, hi W, code order.Code[W]) (r Ruler, ok bool) {
	const narrowest, widest = 1e-20, 1e30 // these suit a float32 too
	origin := code.Decode(lo)
	width := floatOf(code.Decode(hi)) - floatOf(origin)
	if usable := narrowest < math.Abs(width) && math.Abs(width) < widest; !usable { // a NaN is not
		return r, false
	}
	r = Ruler{
		rulerLo: uint64(lo), rulerHi: uint64(hi), rulerOrigin: uint64(origin),
		rulerNegative: uint64(code.Negative), rulerFlip: uint64(code.Flip), rulerOffset: uint64(code.Offset),
	}
	if raw.Size[W]() == 4 {
		const cells = 1 << 22 // half of what its fraction can count
		r[rulerScale] = uint64(math.Float32bits(float32(cells / width)))
	} else {
		r[rulerScale] = math.Float64bits((1 << cellBits) / width)
	}
	return r, true
}

func floatOf[W order.Word](bits W) float64 {
	if raw.Size[W]() == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

func clamp[W order.Word](word W, r *Ruler) W { return min(max(word, W(r[rulerLo])), W(r[rulerHi])) }

func wordCell[W order.Word](word W, r *Ruler) uint32 {
	return uint32((uint64(clamp(word, r)) - r[rulerLo]) >> (r[rulerShift] & 63))
}

// valueCell rounds by adding the least float that has no fraction. Its conversions keep
// the compiler from fusing that with the product, which the assembly does not.
func valueCell[W order.Word](word W, r *Ruler) uint32 {
	code := order.Code[W]{Negative: W(r[rulerNegative]), Flip: W(r[rulerFlip]), Offset: W(r[rulerOffset])}
	key := code.Decode(clamp(word, r))
	if raw.Size[W]() == 4 {
		const wholeNumbers = 1 << 23
		distance := math.Float32frombits(uint32(key)) - math.Float32frombits(uint32(r[rulerOrigin]))
		return math.Float32bits(float32(distance*math.Float32frombits(uint32(r[rulerScale])))+wholeNumbers) - math.Float32bits(wholeNumbers)
	}
	const wholeNumbers = 1 << 52
	distance := math.Float64frombits(uint64(key)) - math.Float64frombits(r[rulerOrigin])
	return uint32(math.Float64bits(float64(distance*math.Float64frombits(r[rulerScale])) + wholeNumbers))
}
