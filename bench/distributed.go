package bench

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/sortkernels"
)

// root is the rank that reads the input and keeps the results.
const root = 0

const (
	keysTag = iota
	wakeTag
)

// Distributed times the distributed algorithms on the first 1, 2, 4 and so on of
// the ranks of c, up to all of them. Rank 0 gets the report, and the others nil.
//
// It is collective, and all ranks must pass the same cfg. If that cannot be used,
// or a result is wrong, they all get a [comm.RankError].
func Distributed(c *comm.Comm, cfg Config) (*Report, error) {
	if err := c.Agree(cmp.Or(sortkernels.Check(), checkDistributedConfig(cfg, c.Size()))); err != nil {
		return nil, err
	}
	c, err := c.Dup() // for tags of its own
	if err != nil {
		return nil, err
	}
	defer c.Free()
	s := &suite{Comm: c, cfg: cfg, limits: map[traffic]float64{}}
	if s.in, err = openSharedInput(c, cfg); err != nil {
		return nil, err
	}
	defer s.in.close()
	if err := s.plan(); err != nil {
		return nil, err
	}
	if s.members, err = gatherMembers(c, s.jobs); err != nil {
		return nil, err
	}

	report := newReport(cfg, s.in, s.seats)
	s.rows = make([]Row, len(s.jobs))
	for _, ranks := range choose(cfg.Sweep, doublings(c.Size())) {
		if err := s.runOn(ranks); err != nil {
			return nil, err
		}
	}
	if c.Rank() != root {
		return nil, nil
	}
	report.Rows, report.Setups = s.rows, distinctSetups(s.members)
	return report, nil
}

// A suite is one rank's state in Distributed.
type suite struct {
	*comm.Comm
	cfg  Config
	in   *input
	jobs []job

	// Every rank knows which limits have been measured, but only the root has their times.
	limits map[traffic]float64

	// Only the root has these.
	seats   harness.Cluster
	members []member
	rows    []Row // one for each job
	done    int
}

// plan lists the jobs, and finds out now if any of them cannot run.
func (s *suite) plan() (err error) {
	if s.seats, _, err = comm.Gatherv(s.Comm, root, []harness.Seat{harness.OwnSeat()}, nil); err != nil {
		return err
	}
	s.jobs, err = distributedJobs(s.cfg, s.in, s.Size())
	var counted int64 // the most keys that a counting sort gets
	for _, j := range s.jobs {
		if s.Rank() == root && err == nil {
			err = cmp.Or(s.in.checkLength(j), checkMemory(s.seats, j))
		}
		if j.Algorithm == counting {
			counted = max(counted, j.Keys())
		}
	}
	if err := s.Agree(err); err != nil || s.in == nil || counted == 0 {
		return err
	}

	// Only now is it worth reading a long input for its range.
	if s.Rank() == root {
		var narrow bool
		narrow, err = byType[s.in.Type.String()].isNarrow(s.in, counted)
		s.in.wide = !narrow
	}
	if err := announce(s.Comm, &s.in.wide); err != nil {
		return err
	}
	if err == nil {
		s.jobs, err = distributedJobs(s.cfg, s.in, s.Size())
	}
	return s.Agree(err)
}

// runOn runs the jobs for one number of ranks, while the other ranks sleep.
func (s *suite) runOn(ranks int) error {
	color := 0
	if s.Rank() >= ranks {
		color = -1
	}
	team, err := s.Split(color, s.Rank())
	if err != nil {
		return err
	}
	defer team.Free()
	if team == nil {
		if err := s.sleep(); err != nil {
			return err
		}
		return s.Agree(nil)
	}

	failure := s.runJobs(team)
	if shared, ok := errors.AsType[*comm.RankError](failure); ok {
		failure = shared.Err
	} else if failure != nil {
		return failure // the team is out of step
	}
	for idle := ranks; s.Rank() == root && idle < s.Size(); idle++ {
		if err := comm.Send[byte](s.Comm, idle, wakeTag, nil); err != nil {
			return err
		}
	}
	return s.Agree(failure)
}

// sleep waits to be woken by the root. MPI spins while it waits, which would take
// cores from the ranks that are being timed.
func (s *suite) sleep() error {
	woken := comm.Irecv[byte](s.Comm, root, wakeTag, nil)
	for nap := time.Millisecond; !woken.Test(); nap = min(2*nap, 100*time.Millisecond) {
		time.Sleep(nap)
	}
	return woken.Wait()
}

func (s *suite) runJobs(team *comm.Comm) error {
	for i, j := range s.jobs {
		if j.Ranks != team.Size() {
			continue
		}
		if s.Rank() == root {
			s.cfg.progress(s.done, len(s.jobs))
			s.done++
		}
		row, err := s.runJob(team, j)
		if shared, ok := errors.AsType[*comm.RankError](err); ok {
			return &comm.RankError{Rank: shared.Rank, Err: fmt.Errorf("%v: %w", j, shared.Err)}
		} else if err != nil {
			return err
		}
		if s.Rank() == root {
			row.Kernel, row.Kernels = kernelsOf(s.members[:j.Ranks], i)
			s.rows[i] = row
		}
	}
	return nil
}

func (s *suite) runJob(team *comm.Comm, j job) (Row, error) {
	t, err := newTrial(team, j, s.in)
	if err != nil {
		return Row{}, err
	}
	row, err := measure(team, j, t, s.cfg)
	if err != nil {
		return Row{}, err
	}
	if s.Rank() == root {
		row.Oversubscribed, row.Bytes = s.seats[:j.Ranks].Oversubscribed(), row.Keys*itemBytes(j)
	}
	if err := announce(team, &row.Bytes); err != nil {
		return Row{}, err
	}
	row.AlltoallvNs, err = s.limit(team, j, row.Bytes)
	return row, err
}
