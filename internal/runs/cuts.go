package runs

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
)

// A cut is a place in the order of all ranks' rows, given by the rows that precede it.
// Ties are in order of rank, of run and of position. With Unique, no cut parts them.
type cut struct {
	own []int64 // in each of the caller's runs
	all int64
}

// A search narrows two cuts in on a target, which lies between them.
type search struct {
	target    int64
	low, high cut
}

// A cut may miss its target by this part of a share, so shares differ by 1% and a row at most.
const toleratedPart = 400

// findCuts returns the start of each rank's share, and the end of the last. Each round tries
// a pivot for every cut: a row of a random run, at the place where the target would be if
// all runs were alike. Long runs that are alike take two or three rounds, and any O(log n).
func (s *Sorter) findCuts(c *comm.Comm) ([]cut, error) {
	start, end := cut{own: make([]int64, len(s.runs))}, cut{}
	for _, r := range s.runs {
		end.own = append(end.own, r.rows)
	}
	total := []int64{ranks.Sum(end.own)}
	if err := comm.Allreduce(c, total, comm.Sum); err != nil {
		return nil, err
	}
	end.all = total[0]

	var searches []*search
	var target int64
	for _, share := range ranks.EvenShares(end.all, c.Size()) {
		target += share
		searches = append(searches, &search{target, start, end})
	}
	tolerance := end.all / int64(c.Size()) / toleratedPart
	isSettled := func(q *search) bool { return min(q.target-q.low.all, q.high.all-q.target) <= tolerance }
	f := &cutFinder{Sorter: s, c: c, kind: s.newBatch(), blockRun: -1, random: rand.New(rand.NewPCG(1, 2))} // the same numbers on all ranks
	for open := slices.Clone(searches); ; {
		if open = slices.DeleteFunc(open, isSettled); len(open) == 0 {
			break
		}
		if err := f.narrow(open); err != nil {
			return nil, err
		}
	}

	cuts := []cut{start}
	for _, q := range searches {
		if q.high.all-q.target <= tolerance {
			q.low = q.high
		}
		cuts = append(cuts, q.low)
	}
	return cuts, nil
}

// guess returns where the target would be in one of the caller's runs, if all were alike.
func (q *search) guess(run int) int64 {
	part := float64(q.target-q.low.all) / float64(q.high.all-q.low.all)
	between := q.high.own[run] - q.low.own[run]
	return q.low.own[run] + min(int64(part*float64(between)), max(between-1, 0))
}

type cutFinder struct {
	*Sorter
	c      *comm.Comm
	kind   Batch
	random *rand.Rand
	err    error // the first in reading the runs; the ranks agree on it before they use what was read

	// The block that was read last.
	block      Batch
	blockRun   int
	blockStart mark
	buffer     []byte
}

// A pivot is a row that lies between the cuts of a search.
type pivot struct {
	*search
	rank, run int
	size      int // encoded
}

// narrow makes one round of some searches.
func (f *cutFinder) narrow(searches []*search) error {
	pivots, err := f.choosePivots(searches)
	for len(pivots) > 0 && err == nil {
		// Long rows go a few at a time.
		n, size := 1, pivots[0].size
		for ; n < len(pivots) && size+pivots[n].size <= f.readable(); n++ {
			size += pivots[n].size
		}
		err, pivots = f.try(pivots[:n]), pivots[n:]
	}
	return err
}

// choosePivots draws a run for each search, by the rows that it has between the cuts.
func (f *cutFinder) choosePivots(searches []*search) ([]pivot, error) {
	onLowerRanks := make([]int64, len(searches))
	for i, q := range searches {
		onLowerRanks[i] = ranks.Sum(q.high.own) - ranks.Sum(q.low.own)
	}
	if err := comm.Exscan(f.c, onLowerRanks, comm.Sum); err != nil {
		return nil, err
	}
	const fields = 3 // of a pivot, which all ranks but its own leave at 0
	chosen := make([]int, fields*len(searches))
	for i, q := range searches {
		ticket := f.random.Int64N(q.high.all-q.low.all) - onLowerRanks[i]
		for run := 0; run < len(f.runs) && ticket >= 0; run++ {
			if ticket -= q.high.own[run] - q.low.own[run]; ticket < 0 {
				copy(chosen[fields*i:], []int{f.c.Rank(), run, len(f.encodeRow(run, q.guess(run)))})
			}
		}
	}
	if err := comm.Allreduce(f.c, chosen, comm.Sum); err != nil {
		return nil, err
	}
	pivots := make([]pivot, len(searches))
	for i, q := range searches {
		p := chosen[fields*i:]
		pivots[i] = pivot{search: q, rank: p[0], run: p[1], size: p[2]}
	}
	return pivots, nil
}

// shareRows gives every rank the rows of some pivots.
func (f *cutFinder) shareRows(pivots []pivot) (Batch, error) {
	var encoded []byte
	for _, p := range pivots {
		start := len(encoded)
		if encoded = append(encoded, make([]byte, p.size)...); p.rank == f.c.Rank() {
			copy(encoded[start:], f.encodeRow(p.run, p.guess(p.run)))
		}
	}
	if err := f.c.Agree(cmp.Or(f.err, f.interruption())); err != nil {
		return nil, err
	}
	if err := comm.Allreduce(f.c, encoded, comm.Sum); err != nil {
		return nil, err
	}
	rows := f.kind.Renew(nil)
	for _, p := range pivots {
		rows.Decode(encoded[:p.size], 1)
		encoded = encoded[p.size:]
	}
	return rows, nil
}

// try finds the cuts before and after each pivot, and narrows its search by them.
func (f *cutFinder) try(pivots []pivot) error {
	rows, err := f.shareRows(pivots)
	if err != nil {
		return err
	}
	before, after := make([]cut, len(pivots)), make([]cut, len(pivots))
	totals := make([]int64, 2*len(pivots))
	for run := range f.runs { // one run at a time, in which neighbouring pivots may meet one block
		for i, p := range pivots {
			from, to := f.locate(p, rows, i, run)
			before[i].own, after[i].own = append(before[i].own, from), append(after[i].own, to)
			totals[2*i], totals[2*i+1] = totals[2*i]+from, totals[2*i+1]+to
		}
	}
	if err := f.c.Agree(f.err); err != nil {
		return err
	}
	if err := comm.Allreduce(f.c, totals, comm.Sum); err != nil {
		return err
	}
	for i, p := range pivots {
		switch before[i].all, after[i].all = totals[2*i], totals[2*i+1]; {
		case p.target <= before[i].all:
			p.high = before[i]
		case p.target >= after[i].all:
			p.low = after[i]
		default: // the target is among ties that must stay together
			p.low, p.high, p.target = before[i], before[i], before[i].all
		}
	}
	return nil
}

// locate returns the rows of a run that precede a pivot, without and with those that no cut
// may part from it. The pivot is row i of rows.
func (f *cutFinder) locate(p pivot, rows Batch, i, run int) (from, to int64) {
	precedence := cmp.Or(cmp.Compare(f.c.Rank(), p.rank), cmp.Compare(run, p.run)) // of this run's ties
	if precedence == 0 {
		return p.guess(run), p.guess(run) + 1
	}
	compare := func(row int64) int {
		if block, at := f.rowAt(run, row); f.err == nil {
			return block.Compare(at, rows, i)
		}
		return 0
	}
	takesTies := precedence < 0 && !f.order.Unique
	from = gallop(p.low.own[run], p.guess(run), p.high.own[run], func(row int64) bool {
		sign := compare(row)
		return sign > 0 || sign == 0 && !takesTies
	})
	if f.order.Unique && from < p.high.own[run] && compare(from) == 0 {
		return from, from + 1 // a run has no repeats
	}
	return from, from
}

// gallop returns the first number from low on that is beyond, or else high. It asks first
// about those near a guess, since each block that it meets costs a read.
func gallop(low, guess, high int64, isBeyond func(int64) bool) int64 {
	for step, at := int64(1), guess; low <= at && at < high; step *= 4 {
		if isBeyond(at) {
			high, at = at, at-step
		} else {
			low, at = at+1, at+step
		}
	}
	for low < high {
		if middle := low + (high-low)/2; isBeyond(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// rowAt returns the block that has a row of a run, and where the row is in it, unless it sets f.err.
func (f *cutFinder) rowAt(run int, row int64) (block Batch, at int) {
	if f.blockRun != run {
		f.block, f.blockRun, f.blockStart = f.kind.Renew(f.block), run, mark{}
	}
	if isHeld := f.blockStart.row <= row && row < f.blockStart.row+int64(f.block.Len()); !isHeld && f.err == nil {
		if f.blockStart, f.err = f.runs[run].find(row, f.blockStart, &f.buffer); f.err == nil {
			f.block.Reset()
			f.err = f.runs[run].load(f.blockStart.offset, f.block, f.order, &f.buffer)
		}
	}
	return f.block, int(row - f.blockStart.row)
}

func (f *cutFinder) encodeRow(run int, row int64) []byte {
	block, at := f.rowAt(run, row)
	if f.err != nil {
		return nil
	}
	one := f.kind.Renew(nil)
	one.Append(block, at, at+1)
	if rows, ok := one.(*Rows); ok {
		rows.dropOnlyBody() // a pivot needs only its key
	}
	one.Sort()
	encoded, _ := one.Encode(nil, 0, 1, 0)
	return encoded
}
