package runs

import (
	"io"
	"sort"
)

// A merger cuts runs into windows, each of whose rows precede all that are left.
type merger struct {
	*Sorter
	kind     Batch     // which all its batches are like
	cursors  []*cursor // in the order of the input
	weight   int       // of a window
	longRows queue
	lead     lead

	offering []*cursor
	spare    Batch // for inputs with repeats
	buffer   []byte
}

// A cursor is what is left of a run, or of a sorted input: some rows, and then the rest.
type cursor struct {
	rows      Batch
	at, reach int // the rows that it offers to the next window
	given     int // to the last window
	end       int // of the rows that it may offer
	number    int // among the cursors

	longest int     // the most bytes in a row that it may hold
	room    int     // the bytes that it may read ahead, which are more for a longer run
	demand  float64 // its part in the latest windows; those of all cursors add up to 1 at most

	rest  run
	input SortedFeed // if it is not nil, the rest is that
	// longSize is that of the next block, while that is one long row.
	longSize int64
	isQueued bool
	repeats  int64 // the count of the rows that were dropped because they tie with that one
}

func cursorsOn(runs []run) []*cursor {
	cursors := make([]*cursor, len(runs))
	for i, r := range runs {
		cursors[i] = &cursor{rest: r}
	}
	return cursors
}

func (c *cursor) hasRest() bool { return c.rest.rows > 0 || c.input != nil }

func (s *Sorter) newMerger(cursors []*cursor) *merger {
	m := &merger{Sorter: s, kind: s.newBatch(), cursors: cursors, weight: s.windowWeight(len(cursors))}
	var total float64
	for _, c := range cursors {
		total += c.size()
	}
	for i, c := range cursors {
		c.rows, c.number, c.demand = m.borrow(), i, c.size()/total
		c.longest = int(float64(s.readable()) * m.part(c))
		c.room = min(c.longest, maxReadSize)
	}
	s.idle = nil
	return m
}

// borrow returns an empty batch, from an earlier merge if there is one.
func (m *merger) borrow() Batch {
	var old Batch
	if last := len(m.idle) - 1; last >= 0 {
		old, m.idle = m.idle[last], m.idle[:last]
	}
	return m.kind.Renew(old)
}

func (m *merger) close() {
	for _, c := range m.cursors {
		if c != m.lead.holder {
			m.idle = append(m.idle, c.rows)
		}
	}
}

// fill takes the next window. Ties are in the order of their runs, so a stable sort
// finishes the merge.
func (m *merger) fill(window Batch) (isOversized bool, err error) {
	if err := m.collectOffers(); err != nil {
		return false, err
	}
	// The window ends with the least of the last rows on offer, among runs that have more.
	var bound *cursor
	for _, c := range m.offering {
		hasMore := c.reach < c.end || c.hasRest() || c == m.longRows.first
		if hasMore && (bound == nil || c.rows.Compare(c.reach-1, bound.rows, bound.reach-1) < 0) {
			bound = c
		}
	}
	takesTies := true
	for _, c := range m.offering {
		end := c.reach
		if c == bound {
			// It may have more ties, which those of later runs must follow.
			takesTies = m.order.Unique
		} else if bound != nil {
			end = c.endAt(bound, takesTies)
		}
		window.Append(c.rows, c.at, end)
		c.at, c.given = end, end-c.at
	}
	m.noteDemand(window.Len())
	m.passLead(bound)
	clear(m.offering)
	m.longRows.dropTaken()
	return IsOversized(window.Size(), m.weight), nil
}

// collectOffers lists the cursors that offer rows to the next window, or returns io.EOF.
func (m *merger) collectOffers() error {
	for _, c := range m.cursors {
		if err := m.refill(c); err != nil {
			return err
		}
	}
	if err := m.loadFirstLongRow(); err != nil {
		return err
	}
	m.offering = m.offering[:0]
	for _, c := range m.cursors {
		switch {
		case c.at < c.end:
			c.reach = min(c.rows.Reach(c.at, m.offerWeight(c)), c.end)
			m.offering = append(m.offering, c)
		case m.longRows.startsWith(c):
			m.offering = append(m.offering, m.longRows.first)
		}
	}
	if len(m.offering) == 0 {
		return io.EOF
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

// refill reads on until c holds more than it should offer, or meets a long row.
func (m *merger) refill(c *cursor) (err error) {
	for err == nil && c.hasRest() && (c.at == c.end || c.rows.Reach(c.at, m.offerWeight(c)) >= c.end) {
		switch {
		case c.input != nil:
			err = m.readInput(c)
		case c.longSize == 0:
			err = m.readRun(c)
		case c.at < c.end || c.isQueued:
			return nil
		default:
			c, err = m.enqueue(c)
		}
	}
	return err
}

// compact drops the rows that c has given to windows.
func (c *cursor) compact() {
	c.rows.Discard(c.at)
	c.at, c.end = 0, c.end-c.at
}

// readRun reads the next blocks of a run, or finds that the first of them is a long row.
func (m *merger) readRun(c *cursor) error {
	r := &c.rest
	b, err := r.read(r.start, m.readSize(c), &m.buffer)
	if err == nil && !b.isWhole() {
		if b.rows() == 1 && b.size() > int64(c.longest) {
			c.longSize = b.size()
			return nil
		}
		b, err = r.read(r.start, int(b.size()), &m.buffer)
	}
	if err != nil {
		return err
	}
	c.compact()
	for r.rows > 0 && b.isWhole() {
		if err := r.decode(b, c.rows, m.order); err != nil {
			return err
		}
		rows := int(min(int64(b.rows()-r.skip), r.rows))
		c.at, c.end = c.at+r.skip, c.end+r.skip+rows
		r.start, r.skip, r.rows = r.start+b.size(), 0, r.rows-int64(rows)
		b = b[b.size():]
	}
	return nil
}
