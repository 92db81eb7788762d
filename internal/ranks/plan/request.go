package plan

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// A step goes straight to the space, since the checks of comm would be a tenth of its time.

func (st *Step) receive(rank, tag int, message []byte, w journal.Watch) comm.Request {
	c := st.plan.comm
	r := c.Space().Recv((*wire.View)(c).SpaceRank(rank), (*wire.View)(c).SpaceTag(tag), message)
	watch(r, w)
	return r
}

func (st *Step) send(rank, tag int, message []byte, w journal.Watch) {
	c := st.plan.comm
	r := c.Space().Send((*wire.View)(c).SpaceRank(rank), (*wire.View)(c).SpaceTag(tag), message)
	if !watch(r, w) && r.Test() {
		_ = st.await(r) // if the space refused it, no later step's message may take its place
		return
	}
	st.requests = append(st.requests, r)
}

// watch hands a request to its backend's watch, and reports whether there is one.
func watch(r comm.Request, w journal.Watch) bool {
	watchable, ok := r.(journal.Watchable)
	if ok {
		watchable.Watch(w)
	} else {
		w.Journal.NoteUnwatched()
	}
	return ok
}

// exactWatch is for a body, whose tag depends on the whole call.
func (st *Step) exactWatch() journal.Watch {
	exact := st.watch
	exact.IsExact = true
	return exact
}

// mayNeverEnd reports whether the step has failed, and r has no backend to end it.
func (st *Step) mayNeverEnd(r comm.Request) bool {
	if st.watch.Err() == nil {
		return false
	}
	_, isWatched := r.(journal.Watchable)
	return !isWatched && !r.Test()
}

// wouldWait reports whether await would.
func (st *Step) wouldWait(r comm.Request) bool { return !r.Test() && !st.mayNeverEnd(r) }

// await waits for a request, unless that may never end. A message that is lost makes the
// journal fail.
func (st *Step) await(r comm.Request) error {
	if st.mayNeverEnd(r) {
		st.frame = scratch.Frame{} // the space keeps the buffers, until the job ends
		go func() { _ = r.Wait() }()
		return st.watch.Err()
	}
	err := r.Wait()
	if err == nil || errors.Is(err, comm.ErrLength) {
		return err
	}
	// A partner may have returned because the ranks differ, if only in a later call.
	if known := st.plan.journal.Failure(); known != nil && !errors.Is(err, known.Cause) {
		err = fmt.Errorf("%w; %w", known.Cause, err)
	}
	st.plan.journal.FailAlone(&journal.Failure{From: st.watch.Number, Cause: err})
	return err
}
