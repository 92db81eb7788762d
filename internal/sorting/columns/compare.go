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
func compareTexts[S raw.Text](texts []S, pairs uint32) presorted.Steps {
	var steps presorted.Steps
	var goOn uint32
	next := plainWord(raw.StringAt(texts, len(texts)-1))
	for i := len(texts) - 2; i >= 0; i-- {
		word := plainWord(raw.StringAt(texts, i))
		steps = presorted.Steps{Up: 2*steps.Up + raw.OneIf[uint32](word < next), Down: 2*steps.Down + raw.OneIf[uint32](word > next)}
		goOn, next = 2*goOn+raw.OneIf[uint32](byte(word) > plainBytes), word
	}
	for open := pairs & goOn &^ (steps.Up | steps.Down); open != 0; open &= open - 1 {
		i := bits.TrailingZeros32(open)
		steps = steps.Add(i, strings.Compare(raw.StringAt(texts, i), raw.StringAt(texts, i+1)))
	}
	return steps
}

// outOfOrderSign returns what a comparison gives for neighbours that are out of order.
func outOfOrderSign(descending bool) int { return 1 - 2*raw.OneIf[int](descending) }

// A stringComparer is the [presorted.Rows] of a slice of texts.
type stringComparer[S raw.Text] struct {
	keys       []S
	descending bool
}

func (c *stringComparer[S]) Compare(i, j int) int {
	return outOfOrderSign(c.descending) * strings.Compare(raw.StringAt(c.keys, i), raw.StringAt(c.keys, j))
}

func (c *stringComparer[S]) CompareNeighbours(first, n int) presorted.Steps {
	found := comparison{ties: 1<<n - 1}
	found.add(compareTexts(c.keys[first:][:n+1], found.ties), c.descending)
	return found.Steps
}
