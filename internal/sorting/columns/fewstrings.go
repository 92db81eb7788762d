package columns

import (
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// fewStrings is the most that are sorted faster with no sorter, and no fields.
const fewStrings = 128

// sortFewStrings sorts up to fewStrings keys stably.
func sortFewStrings[S raw.Text](p *engine.Plan, keys []S) {
	s := sorters.Get()
	rows := s.picked[:len(keys)]
	CountFrom(0, rows)
	orderFewFrom(p, keys, s.flags[:len(keys)], rows, 0)
	permuteFew(keys, rows)
	sorters.Put(s)
}

// orderFewStrings writes the stable order of up to fewStrings keys.
func orderFewStrings(p *engine.Plan, order []int, keys []string) {
	s := sorters.Get()
	rows := s.picked[:len(keys)] // since the sort of their words may keep a pointer
	CountFrom(0, rows)
	orderFewFrom(p, keys, s.flags[:len(keys)], rows, 0)
	copy(order, rows)
	sorters.Put(s)
}

// orderFewFrom sorts rows whose keys agree in their bytes up to a depth. It is given room for a
// word for each.
func orderFewFrom[S raw.Text](p *engine.Plan, keys []S, words []uint64, rows []int, depth int) {
	prefix := raw.StringAt(keys, rows[0])[depth:]
	for i := len(rows) - 1; i > 0 && prefix != ""; i-- {
		if text := raw.StringAt(keys, rows[i])[depth:]; !strings.HasPrefix(text, prefix) {
			prefix = prefix[:commonPrefix(prefix, text)]
		}
	}
	depth += len(prefix)
	// Under its first bytes, a word has the length, which orders a key and its own prefixes.
	const lengthMask = 1<<8 - 1
	flip, outOfOrder := allOnesIf(p.Descending), outOfOrderSign(p.Descending)
	for i, row := range rows {
		text := raw.StringAt(keys, row)[depth:]
		words[i] = (head(text)&^lengthMask | uint64(min(len(text), lengthMask))) ^ flip
	}
	engine.SortPairs(p, words, rows, 1)

	compare := func(a, b int) int { return outOfOrder * strings.Compare(raw.StringAt(keys, a), raw.StringAt(keys, b)) }
	for from, to := 0, 1; to < len(rows); from, to = to, to+1 {
		for to < len(rows) && words[to]^words[from] <= lengthMask {
			to++
		}
		tied := rows[from:to]
		isWhole := len(raw.StringAt(keys, tied[0])) <= depth+plainBytes && words[from] == words[to-1]
		switch {
		case len(tied) == 1 || isWhole || areCopies(keys, tied) || slices.IsSortedFunc(tied, compare):
		case len(tied) == len(rows): // they tie by zeros, which also pad a head
			slices.SortStableFunc(tied, compare)
		default:
			orderFewFrom(p, keys, words[from:to], tied, depth)
		}
	}
}

func areCopies[S raw.Text](keys []S, rows []int) bool {
	first := raw.StringAt(keys, rows[0])
	for _, row := range rows[1:] {
		if raw.StringAt(keys, row) != first {
			return false
		}
	}
	return true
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
