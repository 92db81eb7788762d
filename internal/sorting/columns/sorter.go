package columns

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/presorted"
	"github.com/lanesort/lanesort/internal/sorting/stage"
)

// batchRows rows are read at a time. What they touch stays in the first-level cache.
const batchRows = 256

// A job is what the threads of one sort share.
type job struct {
	plan   *engine.Plan
	stages *stage.Table[uint64]
	fields []field

	rows    []int
	words   []uint64 // of the round in hand, beside the rows
	repeats []bool   // if wanted: whether each row equals the one before
}

// A sorter is the state of one thread.
type sorter struct {
	job
	threads   int
	frame     scratch.Frame
	ownFields []field

	// Room for a batch.
	texts   [batchRows]string
	flags   [batchRows]uint64
	picked  [batchRows]int
	longest int // batch of texts, which must be forgotten
}

var sorters scratch.Pool[sorter]

func newSorter(p *engine.Plan, by []Column) *sorter {
	s := sorters.Get()
	for i := range by {
		s.ownFields = by[i].appendFields(s.ownFields, p.Descending)
	}
	s.job = job{plan: p, stages: engine.WordStages(p, by[0].Rows), fields: s.ownFields}
	s.threads = p.Threads
	return s
}

// helper returns a sorter for one thread's part of s's job.
func (s *sorter) helper() *sorter {
	h := sorters.Get()
	h.job, h.threads = s.job, 1
	return h
}

// release forgets the caller's data.
func (s *sorter) release() {
	clear(s.ownFields)
	clear(s.texts[:s.longest])
	s.job, s.ownFields, s.longest = job{}, s.ownFields[:0], 0
	s.frame.Reset()
	sorters.Put(s)
}

// sort sorts some rows, stably.
func (s *sorter) sort(rows []int) {
	defer s.frame.Rewind(s.frame.Mark())
	s.rows, s.words = rows, scratch.Numbers[uint64](&s.frame, len(rows))
	s.refine(run{to: len(rows)})
}

// Order writes the rows of one or more columns of equal length, in stable order. If
// repeats is not nil, it sets those elements whose row equals the one before.
func Order(p *engine.Plan, rows []int, repeats []bool, by []Column) {
	if Find(p, rows, repeats, by) == presorted.InOrder {
		CountFrom(0, rows)
	}
}

// Find is [Order], but may find that the rows are in order, and then leaves rows unspecified.
// It returns Ordered for an order that is short or nearly regular, and Unordered for any other.
func Find(p *engine.Plan, rows []int, repeats []bool, by []Column) presorted.Finding {
	switch {
	case len(rows) < 2:
		return presorted.InOrder
	case len(rows) <= InsertedRows:
		orderFew(p, rows, repeats, by)
		return presorted.Ordered
	case repeats == nil:
		c := comparer{by: by, descending: p.Descending}
		if found := presorted.Order(rows, raw.NoEscape(&c), rowsPerBreak); found != presorted.Unordered {
			return found
		}
	}
	refineAll(p, rows, repeats, by)
	return presorted.Unordered
}

func refineAll(p *engine.Plan, rows []int, repeats []bool, by []Column) {
	CountFrom(0, rows)
	s := newSorter(p, by)
	s.repeats = repeats
	s.sort(rows)
	s.release()
}

func orderFew(p *engine.Plan, rows []int, repeats []bool, by []Column) {
	CountFrom(0, rows)
	s := fewSorter{by: by, descending: p.Descending}
	ties := raw.NoEscape(&s).sort(rows)
	for i := range repeats {
		repeats[i] = ties>>i&1 != 0
	}
}

// CountFrom numbers rows, from the first on.
func CountFrom(first int, rows []int) {
	for i := range rows {
		rows[i] = first + i
	}
}

// A reading says how to make the words of a round.
type reading struct {
	field  *field
	filler uint64 // for the nulls among numbers
	depth  int
	pivot  string // from that depth on; empty if there is none
}

// fill sets the words of some rows.
func (s *sorter) fill(words []uint64, rows []int, how reading) {
	if threads := s.teamSize(len(rows)); threads > 1 {
		s.fillTogether(words, rows, how, threads)
		return
	}
	for from := 0; from < len(rows); from += batchRows {
		to := min(from+batchRows, len(rows))
		if how.field.isNumber() {
			s.readBatch(how.field, words[from:to], rows[from:to], how.filler)
		} else {
			s.readTextBatch(&how, words[from:to], rows[from:to])
		}
	}
}
