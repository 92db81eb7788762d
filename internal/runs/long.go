package runs

import (
	"cmp"
	"slices"
)

// A queue has the cursors whose next row is too long for each of them to hold one. They
// are in the order of those rows, and only the first row is in memory. So a merge needs a
// few copies of the longest row, however many runs it has.
type queue struct {
	cursors []*cursor
	first   *cursor // holds the first row, once that is loaded
}

func (q *queue) startsWith(c *cursor) bool { return len(q.cursors) > 0 && q.cursors[0] == c }

// dropTaken moves on, if the first row has gone to a window.
func (q *queue) dropTaken() {
	if q.first != nil && q.first.at > 0 {
		q.cursors[0].passLongRow()
		q.cursors, q.first = q.cursors[1:], nil
	}
}

func (c *cursor) passLongRow() {
	c.rest.start += c.longSize
	c.rest.rows--
	c.longSize, c.repeats, c.isQueued = 0, 0, false
}

// loadLongRow returns the next row of a cursor in new memory, which is then freed soon.
func (m *merger) loadLongRow(c *cursor) (Batch, error) {
	row := m.kind.Renew(nil)
	if err := c.rest.load(c.rest.start, row, m.order, new([]byte)); err != nil {
		return nil, err
	}
	if m.order.Counts {
		row.Payload()[0] += c.repeats
	}
	return row, nil
}

func (m *merger) loadFirstLongRow() error {
	q := &m.longRows
	if q.first != nil || len(q.cursors) == 0 {
		return nil
	}
	row, err := m.loadLongRow(q.cursors[0])
	q.first = &cursor{rows: row, reach: 1, end: 1}
	return err
}

// enqueue puts a cursor in its place in the queue, and returns it. But if repeats are not
// wanted and its row is one, the later of the two rows is dropped, and the cursor that had
// it is returned, since that must read on.
func (m *merger) enqueue(c *cursor) (*cursor, error) {
	q := &m.longRows
	q.first = nil
	place := 0
	if len(q.cursors) > 0 {
		row, err := m.loadLongRow(c)
		if err != nil {
			return nil, err
		}
		for end := len(q.cursors); place < end; {
			middle := (place + end) / 2
			otherRow, err := m.loadLongRow(q.cursors[middle])
			if err != nil {
				return nil, err
			}
			switch sign := row.Compare(0, otherRow, 0); {
			case sign == 0 && m.order.Unique:
				return m.dropRepeat(middle, otherRow, c, row), nil
			case cmp.Or(sign, c.number-q.cursors[middle].number) < 0:
				end = middle
			default:
				place = middle + 1
			}
		}
	}
	q.cursors, c.isQueued = slices.Insert(q.cursors, place, c), true
	return c, nil
}

// dropRepeat gives a place in the queue to the earlier of the cursor there and a newcomer
// whose row ties with it, and returns the other.
func (m *merger) dropRepeat(place int, placedRow Batch, newcomer *cursor, newRow Batch) *cursor {
	earlier, later, laterRow := m.longRows.cursors[place], newcomer, newRow
	if later.number < earlier.number {
		earlier, later, laterRow = later, earlier, placedRow
	}
	if m.order.Counts {
		earlier.repeats += laterRow.Payload()[0]
	}
	m.longRows.cursors[place], earlier.isQueued = earlier, true
	later.passLongRow()
	return later
}
