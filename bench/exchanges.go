package bench

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/schedule"
)

// An exchange is the trial of dirdir, gather or scatter. Each rank owns a block
// of an array, and wants as many elements from anywhere in it.
type exchange struct {
	c     *comm.Comm
	job   job
	first int64 // of the rank's block

	places   []int64 // of the wanted elements in the whole array
	src, dst []int64 // the ids of the owned and the wanted elements
	plan     *schedule.Schedule

	salt          uint64 // makes each round's values its own
	owned, wanted []int64
}

func newExchange(c *comm.Comm, j job) trial {
	first, length := j.Share(c.Rank())
	list := func() []int64 { return make([]int64, length) }
	return &exchange{c: c, job: j, first: first, places: list(), src: list(), dst: list(), owned: list(), wanted: list()}
}

func (e *exchange) phaseNames() []string {
	if e.job.Algorithm == directory {
		return []string{"setup", "step"}
	}
	return []string{"begin", "end"}
}

// drawIDs chooses what the rank wants: sparse ids from all over, or dense ones
// of which a tenth are the next rank's.
func (e *exchange) drawIDs(seed uint64) {
	r := rand.New(rand.NewPCG(seed, uint64(e.c.Rank())))
	n, shift := e.job.Keys(), int64(len(e.places)/10)
	leastID := int64(uint16(seed)) // small, as the ids of a mesh are
	for i := range e.places {
		own := e.first + int64(i)
		if e.job.Distribution == neighbours {
			e.places[i] = (own + shift) % n
			e.src[i], e.dst[i] = leastID+own, leastID+e.places[i]
		} else {
			e.places[i] = r.Int64N(n)
			e.src[i], e.dst[i] = scramble(own, seed), scramble(e.places[i], seed)
		}
	}
}

func scramble(place int64, salt uint64) int64 { return int64(workload.Scramble(uint64(place) + salt)) }

func (e *exchange) prepare(seed uint64) error {
	switch {
	case e.job.Algorithm == directory:
		e.drawIDs(seed)
	case e.plan == nil: // steps are timed on a schedule that is reused
		e.drawIDs(seed)
		plan, err := dirdir.NewMap(e.c, e.src, e.dst)
		if err != nil {
			return err
		}
		e.plan = plan
	}
	e.salt = ^seed
	clear(e.wanted)
	values := e.owned
	if e.job.Algorithm == scatter {
		clear(e.owned)
		values = e.wanted
	}
	for i := range values {
		values[i] = scramble(e.first+int64(i), e.salt)
	}
	return nil
}

func (e *exchange) run() (_ lap, err error) {
	field := schedule.Field[int64]{Owned: e.owned, Wanted: e.wanted}
	var step schedule.Step
	start := time.Now()
	switch e.job.Algorithm {
	case directory:
		if e.plan, err = dirdir.NewMap(e.c, e.src, e.dst); err != nil {
			return lap{}, err
		}
	case gather:
		step = schedule.BeginGather(e.plan, field)
	case scatter:
		step = schedule.BeginScatter(e.plan, comm.Sum, field)
	}
	half := time.Now()
	if e.job.Algorithm == directory {
		step = schedule.BeginGather(e.plan, field)
	}
	err = step.End()
	return lap{Phases: [maxPhases]time.Duration{half.Sub(start), time.Since(half)}, Len: len(e.wanted)}, err
}

func (e *exchange) verify() error {
	if e.job.Algorithm == scatter {
		return e.verifySums()
	}
	for i, place := range e.places {
		if e.wanted[i] != scramble(place, e.salt) {
			return errors.New("a gathered value is not its owner's")
		}
	}
	return nil
}

// verifySums weighs each value by its place. What the ranks sent and what they
// hold then add up alike only if, almost surely, everything reached its place.
func (e *exchange) verifySums() error {
	weight := func(place int64) int64 { return scramble(place, 0) | 1 }
	gained := []int64{0}
	for i, place := range e.places {
		own := e.first + int64(i)
		gained[0] += e.owned[i]*weight(own) - scramble(own, e.salt)*weight(place)
	}
	if err := comm.Allreduce(e.c, gained, comm.Sum); err != nil {
		return err
	}
	if gained[0] != 0 {
		return errors.New("the sums are not those of the scattered values")
	}
	return nil
}
