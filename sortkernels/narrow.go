package sortkernels

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

var widenedPool scratch.Pool[[]uint32]

// sortNarrow sorts 8- and 16-bit keys. Many are counted where they lie. Too
// few for that are widened, since only wider words have vector leaves.
func sortNarrow[W uint8 | uint16](p *plan, keys []W, code order.Code[W]) {
	r := p.rule(raw.Size[W](), false, len(keys))
	code = directed(p, code)
	countable := len(keys)/r.Params.CountMinRepeats > int(^W(0))
	if countable || len(keys) > p.maxScratch/16 || kitOf[W](r.kits).leaves.SortedPrefix(keys, code) == len(keys) {
		sortByRule(p, r, keys, code)
		return
	}

	buffer := widenedPool.Get()
	defer widenedPool.Put(buffer)
	*buffer = scratch.Resize(*buffer, len(keys))
	words := *buffer
	for i, key := range keys {
		words[i] = uint32(key ^ code.Flip)
	}
	inner := plan{options: options{threads: p.threads, maxScratch: p.maxScratch / 2}}
	sortByRule(&inner, r, words, order.Code[uint32]{})
	for i, word := range words {
		keys[i] = W(word) ^ code.Flip
	}
}
