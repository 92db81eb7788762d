package plan

import (
	"errors"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// A step goes straight to the space, since the checks of comm would be a tenth of its time.

func (st *Step) receive(rank, tag int, message []byte, w journal.Watch) comm.Request {
	c := st.plan.comm
	r := c.Space().Recv((*wire.View)(c).SpaceRank(rank), (*wire.View)(c).SpaceTag(tag), message)
	if watchable, ok := r.(journal.Watchable); ok {
		watchable.Watch(w)
	}
	return r
}

func (st *Step) send(rank, tag int, message []byte, w journal.Watch) {
	c := st.plan.comm
	r := c.Space().Send((*wire.View)(c).SpaceRank(rank), (*wire.View)(c).SpaceTag(tag), message)
	if watchable, ok := r.(journal.Watchable); ok {
		watchable.Watch(w)
	} else if r.Test() {
		_ = st.await(r) // if the space refused it, no later step's message may take its place
		return
	}
	st.requests = append(st.requests, r)
}

// exactWatch is for a body, whose tag depends on the whole call.
func (st *Step) exactWatch() journal.Watch {
	exact := st.watch
	exact.IsExact = true
	return exact
}

// await waits for a request, unless that may never end. A message that is lost makes the
// journal fail.
func (st *Step) await(r comm.Request) error {
	if err := st.watch.Err(); err != nil {
		if _, isWatched := r.(journal.Watchable); !isWatched && !r.Test() {
			st.frame = scratch.Frame{} // the space keeps the buffers, until the job ends
			go func() { _ = r.Wait() }()
			return err
		}
	}
	err := r.Wait()
	if err != nil && !errors.Is(err, comm.ErrLength) {
		st.plan.journal.FailAlone(&journal.Failure{From: st.watch.Number, Cause: err})
	}
	return err
}
