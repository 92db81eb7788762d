package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// A Step is the state of one exchange. Its plan keeps it for the next.
type Step struct {
	plan   *Plan
	serial int // how many exchanges it has ended

	isGather bool
	op       comm.Op // Replace in a gather
	out, in  []link
	shapes   []shape
	fields   []untyped
	sections []section
	problem  error // with the caller's arguments
	watch    journal.Watch

	frame    scratch.Frame  // lends the messages
	arrivals []arrival      // for each of in
	requests []comm.Request // all but the receives of stamps
}

// An arrival is what comes over one link.
type arrival struct {
	stamped []byte
	receive comm.Request // of that; nil for the rank's own values
	values  []byte       // nil if they are received in place
}

// NewGather returns a step that is to get its fields, and then begin.
func (p *Plan) NewGather() *Step {
	st := p.newStep(comm.Replace, p.serves, p.wants)
	st.isGather = true
	return st
}

// NewScatter is [Plan.NewGather] for the other direction.
func (p *Plan) NewScatter(op comm.Op) *Step {
	st := p.newStep(op, p.wants, p.serves)
	if op < comm.Sum || op > comm.Replace {
		st.Refuse(fmt.Errorf("%v is not Sum, Prod, Min, Max or Replace", op))
	}
	return st
}

func (p *Plan) newStep(op comm.Op, out, in []link) (st *Step) {
	if last := len(p.idle) - 1; last >= 0 {
		st, p.idle = p.idle[last], p.idle[:last]
	} else {
		st = &Step{plan: p}
	}
	st.isGather, st.op, st.out, st.in, st.problem = false, op, out, in, nil
	return st
}

// Refuse has the step fail for a wrong argument, unless that is nil.
func (st *Step) Refuse(problem error) {
	if st.problem == nil {
		st.problem = problem
	}
}

// Serial returns a number that changes when the step ends.
func (st *Step) Serial() int { return st.serial }

// Begin starts the step's messages. A rank with wrong arguments takes part without values,
// so that nobody waits for it.
func (st *Step) Begin() {
	p, call := st.plan, st.call()
	st.watch = journal.Watch{Journal: p.journal, Number: p.journal.Begin(call), Call: call}
	st.Refuse(p.checkApart(st.fields))
	if st.watch.Err() != nil {
		return
	}
	if st.problem != nil {
		st.unload()
	}
	var own []byte
	for i := range st.in {
		a := st.startReceive(&st.in[i])
		if st.arrivals = append(st.arrivals, a); a.receive == nil {
			own = a.values
		}
	}
	var toSelf *link
	for i := range st.out {
		if l := &st.out[i]; l.rank == p.comm.Rank() {
			toSelf = l
		} else {
			st.startSend(l)
		}
	}
	if toSelf != nil { // last, while the others travel
		st.eachSection(section.pack, own, toSelf)
	}
}

func (st *Step) startReceive(l *link) (a arrival) {
	c := st.plan.comm
	switch {
	case l.rank == c.Rank():
		return arrival{values: st.borrow(0, l)}
	case st.hasBody(l):
		body := st.inPlace(section.receivesInPlace, l)
		if body == nil {
			body = st.borrow(0, l)
			a.values = body
		}
		a.stamped = scratch.Borrow[byte](&st.frame, stampBytes)
		st.requests = append(st.requests, watched(comm.Irecv(c, l.rank, st.bodyTag(), body), st.exactWatch()))
	default:
		a.stamped = st.borrow(stampBytes, l)
		a.values = a.stamped[stampBytes:]
	}
	a.receive = watched(comm.Irecv(c, l.rank, ranks.StepTag, a.stamped), st.watch)
	return a
}

func (st *Step) startSend(l *link) {
	var stamped []byte
	if st.hasBody(l) {
		body := st.inPlace(section.sendsInPlace, l)
		if body == nil {
			body = st.borrow(0, l)
			st.eachSection(section.pack, body, l)
		}
		stamped = scratch.Borrow[byte](&st.frame, stampBytes)
		st.send(l.rank, st.bodyTag(), body, st.exactWatch())
	} else {
		stamped = st.borrow(stampBytes, l)
		st.eachSection(section.pack, stamped[stampBytes:], l)
	}
	st.writeStamp(stamped, l)
	st.send(l.rank, ranks.StepTag, stamped, st.watch)
}

func (st *Step) send(rank, tag int, message []byte, w journal.Watch) {
	r := comm.Isend(st.plan.comm, rank, tag, message)
	if _, isWatchable := r.(journal.Watchable); !isWatchable && r.Test() {
		_ = st.await(r) // if the space refused it, no later step's message may take its place
		return
	}
	st.requests = append(st.requests, watched(r, w))
}

// exactWatch is for a body, whose tag depends on the whole call.
func (st *Step) exactWatch() journal.Watch {
	exact := st.watch
	exact.IsExact = true
	return exact
}

func watched(r comm.Request, w journal.Watch) comm.Request {
	if watchable, ok := r.(journal.Watchable); ok {
		watchable.Watch(w)
	}
	return r
}

// inPlace returns the caller's memory if that can be a link's whole body, and otherwise nil.
func (st *Step) inPlace(find func(section, *link) []byte, l *link) []byte {
	if len(st.sections) != 1 {
		return nil
	}
	return find(st.sections[0], l)
}

// borrow returns room for some bytes, and then a link's values.
func (st *Step) borrow(before int, l *link) []byte {
	size := 0
	for _, s := range st.sections {
		_, size = s.span(size, l)
	}
	return scratch.Borrow[byte](&st.frame, before+size)
}

func (st *Step) eachSection(do func(section, []byte, *link), values []byte, l *link) {
	var start, end int
	for _, s := range st.sections {
		start, end = s.span(end, l)
		do(s, values[start:end], l)
	}
}

// Test reports whether End would return without waiting.
func (st *Step) Test() bool {
	isPending := func(r comm.Request) bool { return r != nil && !r.Test() }
	return !slices.ContainsFunc(st.arrivals, func(a arrival) bool { return isPending(a.receive) }) &&
		!slices.ContainsFunc(st.requests, isPending)
}

// End waits for the step and completes it.
func (st *Step) End() error {
	defer st.retire()
	var failure error
	for i, a := range st.arrivals {
		if a.receive != nil {
			failure = cmp.Or(failure, st.checkStamp(a.stamped, &st.in[i], st.await(a.receive)))
		}
	}
	// The sends go first, so that no other rank waits while this one unpacks.
	for _, r := range st.requests {
		failure = cmp.Or(failure, st.await(r))
	}
	if err := cmp.Or(st.problem, failure, st.watch.Err()); err != nil {
		return err
	}
	for i, a := range st.arrivals {
		if a.values != nil {
			st.eachSection(section.unpack, a.values, &st.in[i])
		}
		for _, s := range st.sections {
			s.copyRepeats(&st.in[i])
		}
	}
	return nil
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

// unload lets go of the caller's memory.
func (st *Step) unload() {
	for _, s := range st.sections {
		s.unload()
	}
	st.plan.spare = append(st.plan.spare, st.sections...)
	st.fields, st.sections = emptied(st.fields), emptied(st.sections)
}

// retire gives st back to its plan, with no hold on the caller's memory or on large buffers.
func (st *Step) retire() {
	st.unload()
	st.shapes, st.arrivals, st.requests = st.shapes[:0], emptied(st.arrivals), emptied(st.requests)
	st.frame.Reset()
	st.serial++
	st.plan.idle = append(st.plan.idle, st)
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
