package columns

import (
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
	var sign [1]int
	c.rows[0], c.rows[1] = i, j
	c.compare(sign[:], c.rows[:2])
	return sign[0]
}

func (c *comparer) CompareNeighbours(signs []int, first int) {
	rows := c.rows[:len(signs)+1]
	CountFrom(first, rows)
	c.compare(signs, rows)
}

// compare sets signs[i] by rows[i] and the next. It reads a field only while some pairs tie.
func (c *comparer) compare(signs, rows []int) {
	ties := tieSet(1)<<len(signs) - 1
	words, texts := c.words[:len(rows)], c.texts[:len(rows)]
	for i := 0; i < len(c.by) && ties != 0; i++ {
		column := &c.by[i]
		direction, open := outOfOrderSign(column.Descending != c.descending), ties
		var nulls tieSet
		if column.Valid.exist() {
			column.Valid.read(words, rows)
			ties = compareWords(signs, words, outOfOrderSign(column.Nulls == NullsLast), ties)
			for j, valid := range words {
				nulls |= tieSet(1-valid) << j
			}
			open = ties &^ nulls
		}
		for part := 0; part < int(column.wordFields) && open != 0; part++ {
			column.words.Words(column.items, part, words, rows)
			open = compareWords(signs, words, direction, open)
		}
		if column.texts != nil && open != 0 {
			column.texts.Texts(column.items, texts, rows)
			open = compareTexts(signs, texts, direction, open)
		}
		ties = open | ties&nulls
	}
}

// compareWords sets the signs of the pairs that tie so far, and returns those that still do.
func compareWords(signs []int, words []uint64, direction int, ties tieSet) (left tieSet) {
	for i := range signs {
		if ties>>i&1 != 0 {
			a, b := words[i], words[i+1]
			signs[i] = direction * (raw.OneIf[int](a > b) - raw.OneIf[int](a < b))
			left |= raw.OneIf[tieSet](a == b) << i
		}
	}
	return left
}

func compareTexts(signs []int, texts []string, direction int, ties tieSet) (left tieSet) {
	for i := range signs {
		if ties>>i&1 != 0 {
			sign := strings.Compare(texts[i], texts[i+1])
			signs[i] = direction * sign
			left |= raw.OneIf[tieSet](sign == 0) << i
		}
	}
	return left
}

// outOfOrderSign returns what a comparison gives for neighbours that are out of order.
func outOfOrderSign(descending bool) int { return 1 - 2*raw.OneIf[int](descending) }

// A stringComparer is the [presorted.Rows] of a slice of texts.
type stringComparer[S raw.Text] struct {
	keys      []S
	direction int
}

func (c *stringComparer[S]) Compare(i, j int) int {
	return c.direction * strings.Compare(raw.StringAt(c.keys, i), raw.StringAt(c.keys, j))
}

func (c *stringComparer[S]) CompareNeighbours(signs []int, first int) {
	keys, direction := c.keys[first:][:len(signs)+1], c.direction
	for i := range signs {
		signs[i] = direction * strings.Compare(raw.StringAt(keys, i), raw.StringAt(keys, i+1))
	}
}
