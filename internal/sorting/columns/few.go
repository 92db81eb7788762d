package columns

import (
	"strings"

	"github.com/lanesort/lanesort/internal/machine/raw"
)

// InsertedRows is the most that are sorted fastest by insertion, with no pool and no vectors.
const InsertedRows = 24

// A fewSorter sorts up to InsertedRows rows, and lives on the stack.
type fewSorter struct {
	by         []Column
	descending bool
	words      [InsertedRows]uint64
	texts      [InsertedRows]string
}

// A tieSet has bit i set if row i of some ties with the one before.
type tieSet uint32

// sort orders rows, and returns those that equal the one before. Each field is read only if
// some rows still tie, and then for all of them, since a call costs as much as several keys.
func (s *fewSorter) sort(rows []int) tieSet {
	ties := tieSet(1)<<len(rows) - 2
	words, texts := s.words[:len(rows)], s.texts[:len(rows)]
	for i := range s.by {
		c := &s.by[i]
		flip, open := allOnesIf(c.Descending != s.descending), ties
		var nulls tieSet
		if c.Valid.exist() {
			c.Valid.read(words, rows)
			nullWord := allOnesIf(c.Nulls == NullsLast)
			ties = insertWords(rows, words, nullWord, ties)
			for j, word := range words {
				nulls |= raw.OneIf[tieSet](word == nullWord) << j
			}
			open = ties &^ nulls
		}
		for part := 0; part < int(c.wordFields) && open != 0; part++ {
			c.words.Words(c.items, part, words, rows)
			open = insertWords(rows, words, flip, open)
		}
		if c.texts != nil && open != 0 {
			c.texts.Texts(c.items, texts, rows)
			open = insertTexts(rows, words, texts, flip, open)
		}
		if ties = open | ties&nulls; ties == 0 {
			break
		}
	}
	return ties
}

// insertWords sorts each run of rows that tie by their words, which it flips. It returns the
// ties that are left.
func insertWords(rows []int, words []uint64, flip uint64, ties tieSet) (left tieSet) {
	rows = rows[:len(words)]
	words[0] ^= flip
	for i, start := 1, 0; i < len(words); i++ {
		row, word, j := rows[i], words[i]^flip, i
		if ties>>i&1 == 0 {
			start = i
		}
		for ; j > start && word < words[j-1]; j-- {
			rows[j], words[j] = rows[j-1], words[j-1]
		}
		rows[j], words[j] = row, word
	}
	for i := 1; i < len(words); i++ {
		left |= raw.OneIf[tieSet](words[i] == words[i-1]) << i
	}
	return left & ties
}

// insertTexts is insertWords for texts, given room for their heads. Those are read only once
// two texts are out of order.
func insertTexts(rows []int, heads []uint64, texts []string, flip uint64, ties tieSet) (left tieSet) {
	outOfOrder, i := outOfOrderSign(flip != 0), 1
	for ; i < len(texts); i++ {
		if ties>>i&1 != 0 {
			sign := strings.Compare(texts[i-1], texts[i])
			if sign == outOfOrder {
				break
			}
			left |= raw.OneIf[tieSet](sign == 0) << i
		}
	}
	if i == len(texts) {
		return left
	}
	var places [InsertedRows]uint8 // of the texts, which are dear to move
	for j, text := range texts {
		heads[j], places[j] = head(text)^flip, uint8(j)
	}
	for start := runStart(ties, i); i < len(texts); i++ {
		if ties>>i&1 == 0 {
			start = i
			continue
		}
		row, h, j, isTied := rows[i], heads[i], i, false
		for ; j > start && h <= heads[j-1]; j-- {
			if h == heads[j-1] {
				if sign := strings.Compare(texts[places[j-1]], texts[i]); sign != outOfOrder {
					isTied = sign == 0
					break
				}
			}
			rows[j], heads[j], places[j] = rows[j-1], heads[j-1], places[j-1]
		}
		rows[j], heads[j], places[j] = row, h, uint8(i)
		before := left & (1<<j - 1)
		left = before | raw.OneIf[tieSet](isTied)<<j | (left^before)<<1
	}
	return left
}

// runStart returns the first of the rows that tie with row i.
func runStart(ties tieSet, i int) int {
	for ties>>i&1 != 0 {
		i--
	}
	return i
}
