package columns

import (
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/merge"
)

// fewStrings is the most that are sorted faster where they lie than by way of their rows.
const fewStrings = networkRows

// sortFewStrings sorts up to fewStrings keys stably.
func sortFewStrings[S raw.Text](p *engine.Plan, keys []S) {
	s := sorters.Get()
	s.stages = p.WordStages(len(keys))
	sortFewFrom(s, keys, s.packed[:len(keys)], 0, p.Descending)
	sorters.Put(s)
}

// sortFewFrom sorts keys that agree in their bytes up to a depth, with a word for each.
func sortFewFrom[S raw.Text](s *sorter, keys []S, packed []uint64, depth int, descending bool) {
	prefix := raw.StringAt(keys, 0)[depth:]
	for i := len(keys) - 1; i > 0 && prefix != ""; i-- {
		if text := raw.StringAt(keys, i)[depth:]; !strings.HasPrefix(text, prefix) {
			prefix = prefix[:commonPrefix(prefix, text)]
		}
	}
	depth += len(prefix)
	// Under its first bytes, a word has the length, which orders a key and its own prefixes.
	const lowMask, maxLength = 1<<16 - 1, 1<<16/networkRows - 1
	for i := range packed {
		text := raw.StringAt(keys, i)[depth:]
		word := head(text)&^lowMask | uint64(min(len(text), maxLength))*networkRows
		packed[i] = (word^allOnesIf(descending))&^placeMask | uint64(i)
	}
	merge.Sort(s.stages, packed, s.flags[:])
	permuteFew(keys, packed)

	for from, to := 0, 1; to < len(keys); from, to = to, to+1 {
		for to < len(keys) && packed[to]^packed[from] <= lowMask {
			to++
		}
		switch tied := keys[from:to]; {
		case len(tied) == 1 || countCopies(tied) == len(tied) || nextFall(tied, 1, fallOf(descending)) == len(tied):
		case len(tied) == len(keys): // they tie by zeros, which also pad a head
			insert(tied, 1, fallOf(descending), len(tied), 0)
		default:
			sortFewFrom(s, tied, packed[from:to], depth, descending)
		}
	}
}

// permuteFew gathers keys by the places in packed words.
func permuteFew[S raw.Text](keys []S, packed []uint64) {
	// Clearing the whole of the longer array would outweigh the sort of a dozen keys.
	var old []S
	if len(keys) <= fewStrings/4 {
		old = make([]S, fewStrings/4)
	} else {
		old = make([]S, fewStrings)
	}
	copy(old, keys)
	for i, p := range packed {
		keys[i] = old[p&placeMask]
	}
}
