package columns

import (
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// OfNumbers returns a column in the order of cmp.Compare.
func OfNumbers[K order.Key](keys []K) (c Column) {
	c.SetWords(raw.Untype(keys), numberWords(order.KindOf[K](), raw.Size[K]()), 1)
	return c
}

// numberWords is not inlined, or each caller would compile the sources anew.
//
//go:noinline
func numberWords(kind order.Kind, size int) WordSource {
	switch size {
	case 1:
		return numbers[uint8](kind)
	case 2:
		return numbers[uint16](kind)
	case 4:
		return numbers[uint32](kind)
	default:
		return numbers[uint64](kind)
	}
}

// numbers reads a slice of keys of some kind, which are as wide as W.
type numbers[W order.Word] order.Kind

// A keySource has its numbers in one slice, which a vector can scan.
type keySource interface {
	keys(items raw.Untyped) engine.Keys
}

func (n numbers[W]) keys(items raw.Untyped) engine.Keys {
	return engine.KeysOfKind(raw.Retype[W](items), order.Kind(n))
}

func (n numbers[W]) Kind() string {
	return order.Type{Bytes: raw.Size[W](), Float: order.Kind(n) == order.Float, Signed: order.Kind(n) != order.Unsigned}.String()
}

func (n numbers[W]) Words(items raw.Untyped, _ int, dst []uint64, rows []int) {
	keys, code, dst := raw.Retype[W](items), order.CodeOf[W](order.Kind(n)), dst[:len(rows)]
	if !code.IsFloat() {
		for i, row := range rows {
			dst[i] = uint64(keys[row] ^ code.Flip)
		}
		return
	}
	ties := code.Ties()
	for i, row := range rows {
		dst[i] = uint64(ties.Tie(ties.Encode(keys[row])))
	}
}

var floatTies = order.CodeOf[uint64](order.Float).Ties()

// WordOf returns a word that compares and ties as key does under cmp.Compare.
func WordOf[K order.Key](key K) uint64 {
	switch order.KindOf[K]() {
	case order.Float:
		return floatTies.Tie(floatTies.Encode(raw.Cast[uint64](float64(key))))
	case order.Signed:
		return uint64(key) ^ 1<<63
	default:
		return uint64(key)
	}
}

// read sets the words of some rows from a field of numbers. Rows that are null all get
// the word of one that is not, so that they tie and leave the range narrow.
func (s *sorter) read(f *field, words []uint64, rows []int) {
	var filler uint64
	if f.valid.exist() {
		filler = s.anyValidWord(f, rows)
	}
	s.fill(words, rows, reading{field: f, filler: filler})
}

func (s *sorter) readBatch(f *field, words []uint64, rows []int, filler uint64) {
	f.words(words, rows)
	if f.valid.exist() {
		valid := s.flags[:len(words)]
		f.valid.read(valid, rows)
		for i, word := range words {
			words[i] = filler ^ (filler^word)&-valid[i]
		}
	}
	flipAll(words, f.flip)
}

func flipAll(words []uint64, flip uint64) {
	if flip != 0 {
		for i := range words {
			words[i] = ^words[i]
		}
	}
}

// anyValidWord returns the word of the first row that is not null, or else 0.
func (s *sorter) anyValidWord(f *field, rows []int) uint64 {
	for batch := range slices.Chunk(rows, batchRows) {
		flags := s.flags[:len(batch)]
		f.valid.read(flags, batch)
		if i := slices.Index(flags, 1); i >= 0 {
			f.words(flags, batch[i:i+1])
			return flags[0]
		}
	}
	return 0
}

// readNumbers sets the words of a run from the field at the cursor, and from as many of
// the next as are needed and fit beside it.
func (s *sorter) readNumbers(r run) round {
	words, rows, next := s.words[r.from:r.to], s.rows[r.from:r.to], r.field+1
	s.read(&s.fields[r.field], words, rows)
	if len(rows) <= fewRows || !s.isNumber(next) {
		return round{next: next}
	}

	// The sort is fastest if the words leave room for a position.
	positionBits := bits.Len(uint(len(rows) - 1))
	enough, room := min(positionBits+spareBits, 64-positionBits), 64-positionBits
	lo, used := s.span(words)
	if used >= enough {
		return round{next: next}
	}
	defer s.frame.Rewind(s.frame.Mark())
	more := scratch.Numbers[uint64](&s.frame, len(rows))
	for used < enough && s.isNumber(next) {
		s.read(&s.fields[next], more, rows)
		moreLo, width := s.span(more)
		taken := min(width, room-used)
		appendBits(words, more, lo, moreLo, taken, width-taken)
		lo, used = 0, used+taken
		if taken < width {
			break // the runs that tie read this field again
		}
		next++
	}
	return round{next: next}
}

// fewRows tie too seldom to repay the packing of fields.
const fewRows = 12

// spareBits more than a position takes leave about one row in 16 tied, if the keys are
// spread evenly. That is too few to read another field of them all.
const spareBits = 4

func (s *sorter) isNumber(field int) bool {
	return field < len(s.fields) && s.fields[field].isNumber()
}

// span returns the least of words, and how many bits they take once it is subtracted.
func (s *sorter) span(words []uint64) (lo uint64, width int) {
	lo, hi := s.stages.Bounds(words, order.Code[uint64]{})
	return lo, bits.Len64(hi - lo)
}

// appendBits shifts some leading bits of more[i] into words[i].
func appendBits(words, more []uint64, lo, moreLo uint64, taken, dropped int) {
	more = more[:len(words)]
	for i, word := range words {
		words[i] = (word-lo)<<(taken&63) | (more[i]-moreLo)>>(dropped&63)
	}
}
