package plan

import (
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

	isGather   bool
	op         comm.Op // Replace in a gather
	out, in    []link
	shapes     []shape
	bytesPerID int64
	fields     []untyped
	sections   []section
	problem    error // the first
	watch      journal.Watch

	frame    scratch.Frame  // lends the messages
	arrivals []arrival      // for each of in
	requests []comm.Request // all but the receives of stamps
}

// An arrival is what comes over one link.
type arrival struct {
	stamped []byte
	receive comm.Request // of that; nil for the rank's own values, and once it is checked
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
		st.Fail(fmt.Errorf("%v is not Sum, Prod, Min, Max or Replace", op))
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

// Fail gives the step an error, unless that is nil or it has one. Before the step has begun,
// that is a wrong argument.
func (st *Step) Fail(problem error) {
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
	st.Fail(p.checkApart(st.fields))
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
	switch {
	case l.rank == st.plan.comm.Rank():
		return arrival{values: st.borrow(0, l)}
	case st.hasBody(l):
		body := st.inPlace(section.receivesInPlace, l)
		if body == nil {
			body = st.borrow(0, l)
			a.values = body
		}
		a.stamped = scratch.Numbers[byte](&st.frame, stampBytes)
		st.requests = append(st.requests, st.receive(l.rank, st.bodyTag(), body, st.exactWatch()))
	default:
		a.stamped = st.borrow(stampBytes, l)
		a.values = a.stamped[stampBytes:]
	}
	a.receive = st.receive(l.rank, ranks.StepTag, a.stamped, st.watch)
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
		stamped = scratch.Numbers[byte](&st.frame, stampBytes)
		st.send(l.rank, st.bodyTag(), body, st.exactWatch())
	} else {
		stamped = st.borrow(stampBytes, l)
		st.eachSection(section.pack, stamped[stampBytes:], l)
	}
	st.writeStamp(stamped, l)
	st.send(l.rank, ranks.StepTag, stamped, st.watch)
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
	return scratch.Numbers[byte](&st.frame, before+size)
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
	for i := range st.arrivals {
		if r := st.arrivals[i].receive; r != nil && st.wouldWait(r) {
			return false
		}
		st.awaitStamp(i) // a wrong one means that its body will never come
	}
	return !slices.ContainsFunc(st.requests, st.wouldWait)
}

// awaitStamp waits for the i-th arrival's stamp and checks it, unless that has been done.
func (st *Step) awaitStamp(i int) {
	if a := &st.arrivals[i]; a.receive != nil {
		st.Fail(st.checkStamp(a.stamped, &st.in[i], st.await(a.receive)))
		a.receive = nil
	}
}

// End waits for the step and completes it.
func (st *Step) End() error {
	defer st.retire()
	for i := range st.arrivals {
		st.awaitStamp(i)
	}
	// The sends go first, so that no other rank waits while this one unpacks.
	for _, r := range st.requests {
		st.Fail(st.await(r))
	}
	if st.Fail(st.watch.Err()); st.problem != nil {
		return st.problem
	}
	for i := range st.arrivals {
		if values := st.arrivals[i].values; values != nil {
			st.eachSection(section.unpack, values, &st.in[i])
		}
		for _, s := range st.sections {
			s.copyRepeats(&st.in[i])
		}
	}
	return nil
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
	st.bytesPerID = 0
	st.frame.Reset()
	st.serial++
	st.plan.idle = append(st.plan.idle, st)
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
