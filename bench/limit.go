package bench

import (
	"bytes"
	"errors"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
)

// itemBytes returns the size of one key with its payload.
func itemBytes(j job) int64 {
	const indexBytes = 8
	size := int64(byType[j.Type].size)
	if j.Carries() {
		size += indexBytes
	}
	return size
}

// traffic is all that the time of a plain Alltoallv depends on.
type traffic struct {
	ranks int
	bytes int64
}

// limit returns, on the root, the nanoseconds of a plain Alltoallv of a job's bytes. It is
// timed after the job rather than in its rounds, so that the two do not need memory at once.
func (s *suite) limit(team *comm.Comm, j job, size int64) (float64, error) {
	moved := traffic{team.Size(), size}
	if ns, measured := s.limits[moved]; measured {
		return ns, nil
	}
	_, share := job{Size: size, Ranks: team.Size()}.Share(team.Rank())
	row, err := measure(team, j, &alltoallv{c: team, size: int(share)}, s.cfg)
	s.limits[moved] = row.MedianNs
	return row.MedianNs, err
}

// An alltoallv is the trial in which each rank sends an even part of its bytes to every
// rank. Each byte holds the number of its sender.
type alltoallv struct {
	c    *comm.Comm
	size int

	sent, received             []byte
	sentCounts, receivedCounts []int
}

func (*alltoallv) phaseNames() []string { return nil }

func (a *alltoallv) prepare(uint64) error {
	if a.sent == nil {
		a.sent = bytes.Repeat([]byte{byte(a.c.Rank())}, a.size)
		for _, part := range sortcases.Deal(a.sent, a.c.Size()) {
			a.sentCounts = append(a.sentCounts, len(part))
		}
	}
	clear(a.received)
	return nil
}

func (a *alltoallv) run() (_ lap, err error) {
	a.received, a.receivedCounts, err = comm.Alltoallv(a.c, a.sent, a.sentCounts, a.received)
	return lap{Len: len(a.received)}, err
}

func (a *alltoallv) verify() error {
	rest := a.received
	for rank, n := range a.receivedCounts {
		if bytes.Count(rest[:n], []byte{byte(rank)}) != n {
			return errors.New("a plain Alltoallv gave bytes that were not sent")
		}
		rest = rest[n:]
	}
	return nil
}
