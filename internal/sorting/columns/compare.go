package columns

import (
	"math/bits"
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
)

// A stray costs about as much as the sort of rowsPerBreak rows or strings saves.
const rowsPerBreak = 48

// A comparer is the [presorted.Rows] of a table, and lives on the stack.
type comparer struct {
	by         []Column
	descending bool
	rows       [presorted.BatchRows + 1]int
	words      [presorted.BatchRows + 1]uint64
	texts      [presorted.BatchRows + 1]string
}

func (c *comparer) Compare(i, j int) int {
	c.rows[0], c.rows[1] = i, j
	steps := c.compare(c.rows[:2])
	return int(steps.Down) - int(steps.Up)
}

func (c *comparer) CompareNeighbours(first, n int) presorted.Steps {
	CountFrom(first, c.rows[:n+1])
	return c.compare(c.rows[:n+1])
}

// compare compares each row with the next. It reads a field only while some pairs tie.
func (c *comparer) compare(rows []int) presorted.Steps {
	found := comparison{ties: 1<<(len(rows)-1) - 1}
	words, texts := c.words[:len(rows)], c.texts[:len(rows)]
	for i := 0; i < len(c.by) && found.ties != 0; i++ {
		column := &c.by[i]
		descends := column.Descending != c.descending
		var nulls uint32 // pairs of which tie, whatever their fields hold
		if column.Valid.exist() {
			column.Valid.read(words, rows)
			found.add(compareWords(words), column.Nulls == NullsLast)
			for j, valid := range words {
				nulls |= uint32(1-valid) << j
			}
			nulls, found.ties = found.ties&nulls, found.ties&^nulls
		}
		for part := 0; part < int(column.wordFields) && found.ties != 0; part++ {
			column.words.Words(column.items, part, words, rows)
			found.add(compareWords(words), descends)
		}
		if column.texts != nil && found.ties != 0 {
			column.texts.Texts(column.items, texts, rows)
			found.add(compareTexts(texts, found.ties), descends)
		}
		found.ties |= nulls
	}
	return found.Steps
}

// A comparison is the steps that some fields have settled, and the pairs that still tie.
type comparison struct {
	presorted.Steps
	ties uint32
}

func (c *comparison) add(next presorted.Steps, descends bool) {
	if descends {
		next.Up, next.Down = next.Down, next.Up
	}
	c.Up, c.Down, c.ties = c.Up|next.Up&c.ties, c.Down|next.Down&c.ties, c.ties&^(next.Up|next.Down)
}

func compareWords(words []uint64) (steps presorted.Steps) {
	for i := len(words) - 1; i > 0; i-- {
		a, b := words[i-1], words[i]
		steps = presorted.Steps{Up: 2*steps.Up + raw.OneIf[uint32](a < b), Down: 2*steps.Down + raw.OneIf[uint32](a > b)}
	}
	return steps
}

// compareTexts is right for the given pairs. It goes by the texts' first words where it can,
// which takes no branch, and lets their cache misses overlap.
func compareTexts(texts []string, pairs uint32) presorted.Steps {
	var steps presorted.Steps
	var goOn uint32
	next := plainWord(texts[len(texts)-1])
	for i := len(texts) - 2; i >= 0; i-- {
		word := plainWord(texts[i])
		steps = presorted.Steps{Up: 2*steps.Up + raw.OneIf[uint32](word < next), Down: 2*steps.Down + raw.OneIf[uint32](word > next)}
		goOn, next = 2*goOn+raw.OneIf[uint32](byte(word) > plainBytes), word
	}
	for open := pairs & goOn &^ (steps.Up | steps.Down); open != 0; open &= open - 1 {
		i := bits.TrailingZeros32(open)
		steps = steps.Add(i, strings.Compare(texts[i], texts[i+1]))
	}
	return steps
}

// outOfOrderSign returns what a comparison gives for neighbours that are out of order.
func outOfOrderSign(descending bool) int { return 1 - 2*raw.OneIf[int](descending) }

// A stringComparer is the [presorted.Rows] of a slice of texts.
type stringComparer[S raw.Text] struct {
	keys       []S
	descending bool
	firstRun   int  // so many keys are known to be in order
	runFalls   bool // or else strictly in reverse order
}

// findFirstRun spares keys that are one run the memory for an order, which costs as much as
// their comparisons if it is fresh.
func (c *stringComparer[S]) findFirstRun() {
	keys, outOfOrder := c.keys, outOfOrderSign(c.descending)
	end := nextDescent(keys, 1, outOfOrder)
	if c.runFalls = end == 1; c.runFalls {
		for end++; end < len(keys) && strings.Compare(raw.StringAt(keys, end-1), raw.StringAt(keys, end)) == outOfOrder; {
			end++
		}
	}
	c.firstRun = end
}

func (c *stringComparer[S]) Compare(i, j int) int {
	return outOfOrderSign(c.descending) * strings.Compare(raw.StringAt(c.keys, i), raw.StringAt(c.keys, j))
}

// CompareNeighbours goes backwards, so that each bit enters at the bottom. Unlike a table's
// texts, these need not be read first, so words would only add a pass.
func (c *stringComparer[S]) CompareNeighbours(first, n int) presorted.Steps {
	switch all := uint32(1)<<n - 1; {
	case first+n >= c.firstRun:
	case c.runFalls:
		return presorted.Steps{Down: all}
	default:
		return presorted.Steps{Up: all} // as a stable order has it, ties rise too
	}
	var both uint64 // the steps up, and above those the steps down
	keys := c.keys[first:][:n+1]
	for i := n; i > 0; i-- {
		sign := strings.Compare(raw.StringAt(keys, i-1), raw.StringAt(keys, i))
		both = 2*both + raw.OneIf[uint64](sign < 0) + raw.OneIf[uint64](sign > 0)<<32
	}
	found := comparison{ties: 1<<n - 1}
	found.add(presorted.Steps{Up: uint32(both), Down: uint32(both >> 32)}, c.descending)
	return found.Steps
}
