package hypercube

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/sorting/engine"
)

// A job is one rank's state in a collective call.
type job struct {
	*comm.Comm // the ranks among which the caller's keys are still to be divided
	meter
	settings
	plan  *engine.Plan // of the local sorts
	frame *scratch.Frame
}

// newJob returns a job that must be closed.
func newJob(opts []Option) *job {
	j := &job{meter: meter{lapStart: time.Now()}, frame: scratch.OpenFrame()}
	for _, opt := range opts {
		opt(&j.settings)
	}
	j.plan = engine.PlanOf(j.local)
	return j
}

func (j *job) close() { j.frame.Close() }

// open starts a collective on n of the caller's keys, which are described by what. It
// returns once the ranks know that none has a problem with its arguments, and that all
// describe the same call.
func (j *job) open(c *comm.Comm, name, what string, n int, problem error, facts ...ranks.Fact) (err error) {
	direction := " in ascending order"
	if j.plan.Descending {
		direction = " in descending order"
	}
	form := [...]string{
		sampledPivots: " in the classic form",
		givenPivots:   " in the classic form with given pivots",
	}[j.strategy]
	balance := [...]string{byCounts: " into given counts", byWeights: " by weights"}[j.balance]
	deed := what + direction + form + balance
	if j.keepTies {
		deed += " with KeepTies"
	}
	facts = slices.Insert(facts, 0, ranks.Fact{Own: "it " + deed, First: "rank 0 " + deed})
	if j.Comm, err = ranks.Open(c, name, cmp.Or(problem, j.checkBalance(n)), facts...); err != nil {
		return err
	}
	j.lap(&j.stats.Setup)
	return nil
}

// checkCounts returns an error on all ranks if they gave Counts that do not sum to the
// total of their n, or to the limit if that is less. The survey would show that too, but
// only after the local sort has changed the caller's keys.
func (j *job) checkCounts(n int, limit int64) error {
	if j.balance != byCounts {
		return nil
	}
	// No honest count is so great, and sums of these cannot overflow.
	const maxCount = 1 << 44
	sums := []int64{int64(n), min(int64(j.count), maxCount)}
	if err := comm.Allreduce(j.Comm, sums, comm.Sum); err != nil {
		return ownError(err)
	}
	if keys := min(sums[0], limit); keys != sums[1] {
		return &comm.RankError{Err: fmt.Errorf("hypercube: the ranks' Counts sum to %d, but there are %d keys", sums[1], keys)}
	}
	j.lap(&j.stats.Setup)
	return nil
}

// flip returns what turns the words of ascending keys into words of the job's order.
func (j *job) flip() uint64 {
	if j.plan.Descending {
		return ^uint64(0)
	}
	return 0
}

// ownError names the package in an error from the layers below, unless that is nil.
func ownError(err error) error {
	if err != nil {
		return fmt.Errorf("hypercube: %w", err)
	}
	return nil
}
