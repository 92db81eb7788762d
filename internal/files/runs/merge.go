package runs

import (
	"io"
	"slices"
	"sort"
)

const (
	// maxWays bounds the runs in one merge. With more, each would give a window too few
	// rows to pay for the search in it.
	maxWays = 512
	// windowWeight is less than that of a batch, since the runs' cursors are in cache too.
	windowWeight = cachedWeight / 2
)

// A Printer turns the first n rows of a sorted batch into bytes. It may use the buffer,
// and is called from several threads.
type Printer func(buffer *[]byte, sorted Batch, n int) []byte

// Write merges the runs, and calls write with the printed rows in order. It may be
// called again.
func (s *Sorter) Write(printer Printer, write func(data []byte, rows int) error) error {
	if err := s.reduce(); err != nil {
		return err
	}
	left := s.order.Limit()
	return s.merge(s.runs, func(window Batch) (work, give func() error) {
		var buffer, data []byte
		work = func() error {
			data = printer(&buffer, window, window.Len())
			return nil
		}
		give = func() error {
			rows := int(min(int64(window.Len()), left))
			if rows < window.Len() {
				data = printer(&buffer, window, rows)
			}
			if err := write(data, rows); err != nil {
				return err
			}
			left -= int64(rows)
			if left == 0 {
				return io.EOF
			}
			return nil
		}
		return work, give
	})
}

// Count returns the number of rows that Write gives. With Unique, that takes a merge.
func (s *Sorter) Count() (count int64, err error) {
	if !s.order.Unique {
		return min(s.rows, s.order.Limit()), nil
	}
	err = s.Write(func(*[]byte, Batch, int) []byte { return nil }, func(_ []byte, rows int) error {
		count += int64(rows)
		return nil
	})
	return count, err
}

// reduce merges neighbouring runs, in passes, until one merge can take them all.
func (s *Sorter) reduce() error {
	// A cursor may hold two blocks, and each thread's window as much again.
	ways := min(max(s.working/(2*(1+s.threads))/max(s.store.longest, 1), 2), maxWays)
	for len(s.runs) > ways {
		if err := s.mergeEach(ways); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) mergeEach(ways int) error {
	defer s.store.detach().close()
	var longer []run
	for group := range slices.Chunk(s.runs, ways) {
		var merged run
		err := s.merge(group, func(window Batch) (work, give func() error) {
			var buffer []byte
			var blocks []Block
			work = func() (err error) {
				blocks, err = s.save(window, &buffer)
				return err
			}
			give = func() error {
				merged.blocks = append(merged.blocks, blocks...)
				return nil
			}
			return work, give
		})
		if err != nil {
			return err
		}
		longer = append(longer, merged)
	}
	s.runs = longer
	return nil
}

// merge passes the rows of some runs through each thread's window. Sink returns the
// [Steps] that follow the sort of that window.
func (s *Sorter) merge(runs []run, sink func(window Batch) (work, give func() error)) error {
	m := merger{Sorter: s, spare: s.newBatch()}
	for _, r := range runs {
		m.cursors = append(m.cursors, &cursor{run: r, rows: s.newBatch()})
	}
	return InTurns(s.threads, func() Steps {
		window := s.newBatch()
		work, give := sink(window)
		return Steps{
			Take: func() error { return m.fill(window) },
			Work: func() error {
				s.sort(window)
				return work()
			},
			Give: give,
		}
	})
}

// A merger cuts runs into windows, each of whose rows precede all that are left.
type merger struct {
	*Sorter
	cursors []*cursor // in the order of the input
	spare   Batch
	buffer  []byte
}

// A cursor is what is left of a run: some rows, and then its blocks.
type cursor struct {
	run
	rows      Batch
	at, reach int // the rows that it offers to the next window
}

// fill takes the next window. Ties are in the order of their runs, so a stable sort
// finishes the merge.
func (m *merger) fill(window Batch) error {
	m.cursors = slices.DeleteFunc(m.cursors, func(c *cursor) bool { return c.at == c.rows.Len() && len(c.blocks) == 0 })
	if len(m.cursors) == 0 {
		return io.EOF
	}
	// The window ends with the least of the last rows on offer, among runs that have more.
	var bound *cursor
	for _, c := range m.cursors {
		if err := m.offer(c, min(m.working/(2*m.threads), windowWeight)/len(m.cursors)); err != nil {
			return err
		}
		hasMore := c.reach < c.rows.Len() || len(c.blocks) > 0
		if hasMore && (bound == nil || c.rows.Compare(c.reach-1, bound.rows, bound.reach-1) < 0) {
			bound = c
		}
	}
	window.Reset()
	takesTies := true
	for _, c := range m.cursors {
		end := c.reach
		if c == bound {
			// It may have more ties, which those of later runs must follow.
			takesTies = m.order.Unique
		} else if bound != nil {
			end = c.endAt(bound, takesTies)
		}
		window.Append(c.rows, c.at, end)
		c.at = end
	}
	return nil
}

// endAt returns the end of the rows on offer that come before the last one of bound.
func (c *cursor) endAt(bound *cursor, takesTies bool) int {
	isBeyond := func(i int) bool {
		sign := c.rows.Compare(c.at+i, bound.rows, bound.reach-1)
		return sign > 0 || sign == 0 && !takesTies
	}
	if isBeyond(0) { // as in all runs but one, if the input was sorted
		return c.at
	}
	return c.at + sort.Search(c.reach-c.at, isBeyond)
}

// offer has c offer rows of some weight, and reads blocks if it holds fewer.
func (m *merger) offer(c *cursor, weight int) error {
	for len(c.blocks) > 0 && (c.at == c.rows.Len() || c.rows.Reach(c.at, weight) == c.rows.Len()) {
		if c.at > 0 {
			m.spare.Reset()
			m.spare.Append(c.rows, c.at, c.rows.Len())
			c.rows, m.spare, c.at = m.spare, c.rows, 0
		}
		data, err := m.store.Get(c.blocks[0], &m.buffer)
		if err != nil {
			return err
		}
		held := c.rows.Len()
		c.rows.Decode(data)
		c.rows.Payload().Shift(m.order, held, c.first)
		c.blocks = c.blocks[1:]
	}
	c.reach = c.rows.Reach(c.at, weight)
	return nil
}
