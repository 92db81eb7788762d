package runs

// size is never 0, so inputs, whose sizes are unknown, are taken to be alike.
func (c *cursor) size() float64 { return float64(c.rest.end-c.rest.start) + 1 }

// part returns how much of a window a cursor may offer. With equal parts, the densest run
// would end each window before the others had given much.
func (m *merger) part(c *cursor) float64 {
	const even = 0.25 // so that a run whose turn has come can soon show its demand
	return even/float64(len(m.cursors)) + (1-even)*c.demand
}

// offerWeight returns the weight of the rows that a cursor should offer.
func (m *merger) offerWeight(c *cursor) int {
	return min(int(float64(m.weight)*m.part(c)), ByteWeight*m.roomOf(c))
}

func (m *merger) readSize(c *cursor) int {
	size := min(m.roomOf(c), maxReadSize)
	if c.rest.log != nil && c.rest.start < c.rest.log.room { // in memory, reading ahead saves no call
		size = min(size, m.offerWeight(c)/ByteWeight)
	}
	return max(size, 2*m.blockSize())
}

// noteDemand moves each cursor's demand towards its part in a window of some rows.
func (m *merger) noteDemand(rows int) {
	const memory = 0.75 // of the windows before, which evens out chance
	for _, c := range m.cursors {
		c.demand, c.given = memory*c.demand+(1-memory)*float64(c.given)/float64(rows), 0
	}
}

// A lead is extra room for one cursor at a time: that which gives most of the rows, as each
// does in turn if the input is sorted or its keys are equal. Without it, every window would
// be as small as one cursor's room.
type lead struct {
	holder *cursor
	rows   Batch // the large batch, while no cursor has it
}

const leadingDemand = 0.5

func (m *merger) roomOf(c *cursor) int {
	if c == m.lead.holder {
		return max(c.room, min(m.readable()/2, maxLeadRoom))
	}
	return c.room
}

// passLead takes the lead from a holder whose rows fit its own room again, and gives it to a
// cursor that has the demand.
func (m *merger) passLead(candidate *cursor) {
	if c := m.lead.holder; c != nil && c.demand < leadingDemand && (c.at == c.end || c.rows.Reach(c.at, ByteWeight*c.room) >= c.end) {
		m.lead = lead{rows: c.moveTo(m.kind.Renew(nil))}
	}
	if m.lead.holder == nil && candidate != nil && candidate.demand >= leadingDemand {
		candidate.moveTo(m.kind.Renew(m.lead.rows))
		m.lead = lead{holder: candidate}
	}
}

// moveTo moves the rows of a cursor to an empty batch, and returns the one that they were in.
func (c *cursor) moveTo(empty Batch) (old Batch) {
	empty.Append(c.rows, c.at, c.rows.Len())
	old, c.rows, c.at, c.end = c.rows, empty, 0, c.end-c.at
	return old
}
