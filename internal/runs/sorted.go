package runs

import (
	"errors"
	"io"
)

// A SortedFeed is an input whose rows should be in order.
type SortedFeed interface {
	Feed
	// OutOfOrder returns the error for a row of the last batch that belongs before the one above it.
	OutOfOrder(row int) error
}

// Merge is like Write, but merges some inputs as it reads them, and so stores only those with very long rows.
func (s *Sorter) Merge(inputs []SortedFeed, printer Printer, write Writer) error {
	return s.merge(cursorsOnInputs(inputs), printer, write)
}

// ReadMerged is like Read for inputs that are sorted. It merges them into one run on disk.
func (s *Sorter) ReadMerged(inputs []SortedFeed) error {
	r, err := s.mergeToDisk(cursorsOnInputs(inputs))
	s.runs = append(s.runs, r)
	return err
}

func cursorsOnInputs(inputs []SortedFeed) []*cursor {
	cursors := make([]*cursor, len(inputs))
	for i, input := range inputs {
		cursors[i] = &cursor{input: input}
	}
	return cursors
}

// readInput reads the next rows of an input. If one is too long for each cursor to hold its
// like, it stores the rest of the input as a run, whose long rows can wait in the queue.
func (m *merger) readInput(c *cursor) error {
	const usualSize = 4 * maxReadSize // more than short rows come to, with their keys
	size, err := m.readChecked(c)
	if err != nil || size <= max(m.readable()/len(m.cursors), usualSize) {
		return err
	}
	for stored := (run{log: m.memory}); ; {
		rows := m.kind.Renew(nil)
		rows.Append(c.rows, c.at, c.end)
		rows.Sort()
		c.at = c.end
		if err := m.extend(&stored, m.encode(new([]byte), rows, rows.Len())); err != nil {
			return err
		}
		if c.input == nil {
			c.rows, c.at, c.end, c.rest, m.spare = m.kind.Renew(nil), 0, 0, stored, nil
			return nil
		}
		if _, err := m.readChecked(c); err != nil {
			return err
		}
	}
}

// readChecked appends the next rows of an input to its cursor, and returns their size. The
// cursor does not offer its last row until the input ends, since the next may be out of
// order, or a repeat.
func (m *merger) readChecked(c *cursor) (size int, err error) {
	_, err = c.input.Cut(ByteWeight * m.readSize(c))
	if errors.Is(err, io.EOF) {
		c.input, c.end = nil, c.rows.Len()
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	batch, err := c.input.Parse()
	if err != nil {
		return 0, err
	}
	c.compact()
	held := c.rows.Len()
	c.rows.Append(batch, 0, batch.Len())
	if row := FirstOutOfOrder(c.rows, held, false); row < c.rows.Len() {
		return 0, c.input.OutOfOrder(row - held)
	}
	m.rows, m.longest = m.rows+int64(batch.Len()), max(m.longest, batch.Len())
	if m.order.Unique {
		m.dropRepeats(c)
	}
	c.end = max(c.rows.Len()-1, 0)
	return batch.Size(), nil
}

// dropRepeats keeps the first of a cursor's rows that tie, and gives it their count.
func (m *merger) dropRepeats(c *cursor) {
	firsts := m.kind.Renew(m.spare)
	for at := 0; at < c.rows.Len(); {
		repeat := FirstOutOfOrder(c.rows, at+1, true)
		firsts.Append(c.rows, at, repeat)
		for at = repeat; at < c.rows.Len() && c.rows.Compare(at-1, c.rows, at) == 0; at++ {
			if m.order.Counts {
				firsts.Payload()[firsts.Len()-1] += c.rows.Payload()[at]
			}
		}
	}
	c.rows, m.spare = firsts, c.rows
}
