package columns

import (
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// fewStrings is the most that are sorted faster where they lie than by way of their rows.
const fewStrings = 128

// sortFewStrings sorts up to fewStrings keys stably.
func sortFewStrings[S raw.Text](p *engine.Plan, keys []S) {
	s := sorters.Get()
	sortFewFrom(p, keys, s.flags[:len(keys)], s.picked[:len(keys)], 0)
	sorters.Put(s)
}

// sortFewFrom sorts keys that agree in their bytes up to a depth. It is given room for a word and a
// row for each.
func sortFewFrom[S raw.Text](p *engine.Plan, keys []S, words []uint64, rows []int, depth int) {
	prefix := raw.StringAt(keys, 0)[depth:]
	for i := len(keys) - 1; i > 0 && prefix != ""; i-- {
		if text := raw.StringAt(keys, i)[depth:]; !strings.HasPrefix(text, prefix) {
			prefix = prefix[:commonPrefix(prefix, text)]
		}
	}
	depth += len(prefix)
	// Under its first bytes, a word has the length, which orders a key and its own prefixes.
	const lengthMask = 1<<8 - 1
	flip, outOfOrder := allOnesIf(p.Descending), outOfOrderSign(p.Descending)
	for i := range words {
		text := raw.StringAt(keys, i)[depth:]
		words[i], rows[i] = (head(text)&^lengthMask|uint64(min(len(text), lengthMask)))^flip, i
	}
	engine.SortPairs(p, words, rows, 1)
	permuteFew(keys, rows)

	for from, to := 0, 1; to < len(keys); from, to = to, to+1 {
		for to < len(keys) && words[to]^words[from] <= lengthMask {
			to++
		}
		switch tied := keys[from:to]; {
		case len(tied) == 1 || countCopies(tied) == len(tied) || nextDescent(tied, 1, outOfOrder) == len(tied):
		case len(tied) == len(keys): // they tie by zeros, which also pad a head
			insert(tied, 1, outOfOrder, len(tied), 0)
		default:
			sortFewFrom(p, tied, words[from:to], rows[from:to], depth)
		}
	}
}

// permuteFew gathers keys by their rows.
func permuteFew[S raw.Text](keys []S, rows []int) {
	// Clearing the whole of the longer array would outweigh the sort of a dozen keys.
	var old []S
	if len(keys) <= fewStrings/4 {
		old = make([]S, fewStrings/4)
	} else {
		old = make([]S, fewStrings)
	}
	copy(old, keys)
	for i, row := range rows {
		keys[i] = old[row]
	}
}

// insertionStrings is the most that are sorted fastest by insertion.
const insertionStrings = 12

// sortByInsertion sorts up to insertionStrings keys. Once a second is out of order, it
// compares their heads first.
func sortByInsertion[S raw.Text](keys []S, descending bool) {
	if len(keys) < 2 {
		return
	}
	flip, outOfOrder := allOnesIf(descending), outOfOrderSign(descending)
	i := insert(keys, countCopies(keys), outOfOrder, 0, 1)
	if i == len(keys) {
		return
	}
	var heads [insertionStrings]uint64
	for j := range keys {
		heads[j] = head(raw.StringAt(keys, j)) ^ flip
	}
	for ; i < len(keys); i++ {
		key, h, j := keys[i], heads[i], i
		for ; j > 0 && h <= heads[j-1]; j-- {
			if h == heads[j-1] && strings.Compare(raw.StringAt(keys, j-1), raw.String(key)) != outOfOrder {
				break
			}
			keys[j], heads[j] = keys[j-1], heads[j-1]
		}
		keys[j], heads[j] = key, h
	}
}

// insert is an insertion sort of keys, of which the first few are in order. It stops once it
// has made the spare moves and some for each key that it has reached, and returns how many
// keys are in order by then.
func insert[S raw.Text](keys []S, i, outOfOrder, movesEach, spareMoves int) int {
	for ; ; i++ {
		if i = nextDescent(keys, i, outOfOrder); i == len(keys) || spareMoves+movesEach*i <= 0 {
			return i
		}
		key, j := keys[i], i-1
		for keys[i] = keys[j]; j > 0 && strings.Compare(raw.StringAt(keys, j-1), raw.String(key)) == outOfOrder; j-- {
			keys[j] = keys[j-1]
		}
		keys[j], spareMoves = key, spareMoves-(i-j)
	}
}

// nextDescent returns the first key from i on that belongs before its neighbour, or len(keys).
func nextDescent[S raw.Text](keys []S, i, outOfOrder int) int {
	for i < len(keys) && strings.Compare(raw.StringAt(keys, i-1), raw.StringAt(keys, i)) != outOfOrder {
		i++
	}
	return i
}

// countCopies returns how many of the first keys are equal.
func countCopies[S raw.Text](keys []S) int {
	first, n := raw.StringAt(keys, 0), 1
	for n < len(keys) && raw.StringAt(keys, n) == first {
		n++
	}
	return n
}
