package runs

import (
	"cmp"
	"io"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks"
)

// Distribute has Write give the rank's share of all ranks' rows, and positions count through
// the rows of all. It is collective on a private view. An error on one rank is a
// [comm.RankError] on all, after which the Sorter can only be closed.
//
// A rank keeps the part of its runs that is its own where it lies. It merges the part of
// each other rank into one run, which it sends a window at a time.
func (s *Sorter) Distribute(c *comm.Comm) error {
	if c.Size() == 1 {
		return nil
	}
	if err := c.Agree(s.prepareToDistribute()); err != nil {
		return err
	}
	first := []int64{s.rows}
	if err := comm.Exscan(c, first, comm.Sum); err != nil {
		return err
	}
	for i := range s.runs {
		s.runs[i].first += first[0]
	}
	cuts, err := s.findCuts(c)
	if err != nil {
		return err
	}
	return (&exchange{Sorter: s, c: c, cuts: cuts}).run()
}

// prepareToDistribute leaves the runs in memory only if that has room for as many again.
func (s *Sorter) prepareToDistribute() error {
	if s.disk.size > 0 || s.memory.size > s.memory.room/2 {
		if err := s.makeRoom(); err != nil {
			return err
		}
	}
	return s.reduce()
}

// An exchange gives each rank its share of the caller's runs.
type exchange struct {
	*Sorter
	c    *comm.Comm
	cuts []cut

	// A rank that fails goes on with its messages, so that none is left waiting, but sends no more rows.
	failure    error
	hasStopped bool  // because it has failed, or has heard that another has
	broken     error // of communication

	source   int // the rank whose run is arriving
	arriving *run
	buffer   []byte
}

// A run is sent as messages of blocks, and then one of these, which is shorter than any block.
var (
	runEnds  = []byte{}
	runFails = []byte{1}
)

func (x *exchange) run() error {
	me, size := x.c.Rank(), x.c.Size()
	leaving, arriving := make([]int64, size), make([]int64, size)
	for rank := range leaving {
		leaving[rank] = ranks.Sum(x.cuts[rank+1].own) - ranks.Sum(x.cuts[rank].own)
	}
	if err := comm.Alltoall(x.c, leaving, arriving); err != nil {
		return err
	}

	received, bytesOut, bytesIn := make([][]run, size), make([]int64, size), make([]int64, size)
	for step := 1; step < size && x.broken == nil; step++ {
		to, from := (me+step)%size, (me-step+size)%size
		if arriving[from] > 0 {
			received[from] = []run{{log: x.memory}}
			x.source, x.arriving = from, &received[from][0]
		}
		if leaving[to] > 0 {
			bytesOut[to] = x.send(to)
		}
		for x.arriving != nil && x.broken == nil {
			x.receive()
		}
	}
	if x.broken != nil {
		return x.broken
	}
	received[me] = x.shareOf(me)
	if err := x.c.Agree(x.failure); err != nil {
		return err
	}
	err := comm.Alltoall(x.c, bytesOut, bytesIn)
	x.runs, x.kept = slices.Concat(received...), 0
	x.bytes += ranks.Sum(bytesIn) - ranks.Sum(bytesOut)
	return err
}

func (x *exchange) fail(err error) {
	x.failure, x.hasStopped = cmp.Or(x.failure, err), x.hasStopped || err != nil
}

func (x *exchange) shareOf(rank int) []run {
	share, err := slicesOf(x.runs, x.cuts[rank].own, x.cuts[rank+1].own)
	x.fail(err)
	return share
}

// send sends a rank its share, and returns the size of those rows as they came.
func (x *exchange) send(to int) (bytes int64) {
	if share := x.shareOf(to); !x.hasStopped {
		x.fail(x.merge(cursorsOn(share), x.encode, func(blocks []byte, window Batch, _ int) error {
			bytes += int64(window.BodySize())
			if x.pass(to, blocks); x.hasStopped || x.broken != nil {
				return io.EOF
			}
			return nil
		}))
	}
	if x.hasStopped {
		x.pass(to, runFails)
	} else {
		x.pass(to, runEnds)
	}
	return bytes
}

// pass sends a message, and meanwhile receives one, so that ranks in a ring cannot all wait.
func (x *exchange) pass(to int, message []byte) {
	if x.broken != nil {
		return
	}
	sending := ranks.StartSendSized(x.c, to, message)
	if x.arriving != nil {
		x.receive()
	}
	x.broken = cmp.Or(x.broken, sending.Wait())
}

func (x *exchange) receive() {
	var message []byte
	switch message, x.broken = ranks.RecvSized(x.c, x.source, x.buffer); {
	case len(message) < headerSize:
		x.arriving, x.hasStopped = nil, x.hasStopped || len(message) == len(runFails)
	case !x.hasStopped:
		x.fail(x.extend(x.arriving, message))
	}
	if cap(message) > cap(x.buffer) && !IsOversized(len(message), x.merging/2) {
		x.buffer = message
	}
}
