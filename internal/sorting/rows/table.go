package rows

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// MaxPayloads is how many arrays can move with the keys.
const MaxPayloads = 2

// Payloads are the arrays that move with the keys. They must be released.
type Payloads struct {
	SpendsKeys bool // whether the keys may be left in any order

	list  [MaxPayloads]payload
	count int
}

// A payload is plain words of 4 or 8 bytes, which vector stages can move, or else a
// column of its own type.
type payload struct {
	plain     []byte
	wordBytes int
	other     pooledMover
}

// Add adds an array as long as the keys.
func Add[T any](p *Payloads, data []T) {
	if words := raw.WordsOf(data); words != nil {
		p.AddWords(words, raw.Size[T]())
		return
	}
	raw.AnnounceWrite(data)
	pool := scratch.Global[scratch.Pool[pooledColumn[T]]]()
	c := pool.Get()
	c.data, c.pool = data, pool
	p.list[p.count].other = c
	p.count++
}

// AddWords adds an array of aligned words of 4 or 8 bytes.
func (p *Payloads) AddWords(words []byte, wordBytes int) {
	raw.AnnounceWrite(words)
	p.list[p.count] = payload{plain: words, wordBytes: wordBytes}
	p.count++
}

// Permute sets element i of each array to its old element order[i]. If the order is nearly
// regular, it needs no copy of them.
func (p *Payloads) Permute(f *scratch.Frame, order []int, isRegular bool) {
	for _, payload := range p.list[:p.count] {
		switch payload.wordBytes {
		case 4:
			c := column[uint32]{data: raw.Slice[uint32](payload.plain)}
			permute(raw.NoEscape(&c), f, order, isRegular)
		case 8:
			c := column[uint64]{data: raw.Slice[uint64](payload.plain)}
			permute(raw.NoEscape(&c), f, order, isRegular)
		default:
			permute(payload.other, f, order, isRegular)
		}
	}
}

func permute(m mover, f *scratch.Frame, order []int, isRegular bool) {
	if isRegular {
		m.permute(order)
		return
	}
	m.reserve(f)
	m.stash(0, len(order))
	if bits.UintSize == 32 {
		m.gather32(0, raw.Slice[uint32](order), math.MaxUint32)
	} else {
		m.gather64(0, raw.Slice[uint64](order), math.MaxUint64)
	}
}

// Release ends the use of p.
func (p *Payloads) Release() {
	for _, payload := range p.list[:p.count] {
		if payload.other != nil {
			payload.other.release()
		}
	}
}

// A table is the arrays that one sort reorders.
type table[W order.Word] struct {
	movers     []mover // all of them
	payloads   []mover // as few of those as cover all but the keys
	spares     scratch.Frame
	reserved   bool // whether any has its spare
	spendsKeys bool

	// An argsort has one mover, and leaves the keys alone.
	positions positionColumn

	// The movers live here, so that a sort allocates none.
	moverArray [1 + MaxPayloads]mover
	keys       wordColumn[W]
	words32    [MaxPayloads]wordColumn[uint32]
	words64    [MaxPayloads]wordColumn[uint64]
	pairs      pairColumn[W] // has a payload if the keys and it can be interleaved
}

func (t *table[W]) hold(m *Method[W], keys []W, payloads *Payloads) {
	t.keys.data, t.keys.stages = keys, m.stages
	t.movers = append(t.moverArray[:0], &t.keys)
	for i, p := range payloads.list[:payloads.count] {
		switch p.wordBytes {
		case 4:
			t.words32[i].data, t.words32[i].stages = raw.Slice[uint32](p.plain), m.short.Stages
			t.movers = append(t.movers, &t.words32[i])
		case 8:
			t.words64[i].data, t.words64[i].stages = raw.Slice[uint64](p.plain), m.long.Stages
			t.movers = append(t.movers, &t.words64[i])
		default:
			t.movers = append(t.movers, p.other)
		}
	}
	t.payloads, t.spendsKeys = t.movers[1:], payloads.SpendsKeys
	if first := &payloads.list[0]; payloads.count == 1 && first.wordBytes == raw.Size[W]() {
		t.pairs = pairColumn[W]{stages: m.stages, keys: keys, payload: raw.Slice[W](first.plain)}
	}
}

func (t *table[W]) holdPositions(positions []int) {
	t.positions = positions
	t.movers = append(t.moverArray[:0], &t.positions)
	t.payloads = t.movers
}

// movesKeys is false in an argsort.
func (t *table[W]) movesKeys() bool { return t.positions == nil }

// interleave makes the keys and their payload one mover, if they can be and have no
// spares yet.
func (t *table[W]) interleave() {
	if t.pairs.payload != nil && !t.reserved {
		t.movers = append(t.moverArray[:0], &t.pairs)
		t.payloads = t.movers
	}
}

// reserve gives some of the movers their spares. Once all have them it writes nothing,
// and threads may call it together.
func (t *table[W]) reserve(movers []mover) {
	if !t.reserved {
		t.reserved = true
	}
	for _, m := range movers {
		m.reserve(&t.spares)
	}
}

// release forgets the caller's arrays.
func (t *table[W]) release() {
	t.spares.Reset()
	*t = table[W]{spares: t.spares}
}
