package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// gathering stands where a scatter has its operation.
const gathering comm.Op = 0

// A step is the state of one exchange. Its schedule keeps it for the next.
type step struct {
	schedule *Schedule
	serial   int // how many exchanges it has ended

	op      comm.Op
	out, in []link
	problem error
	fields  []untyped
	cargoes []cargo

	frame      scratch.Frame // lends the messages
	messages   [][]byte      // for each of in; nil if received in place
	sends      []comm.Request
	receptions []comm.Request // for each of in; nil for the rank's own
}

func (s *Schedule) newGather() *step { return s.newStep(gathering, s.serves, s.wants) }

func (s *Schedule) newScatter(op comm.Op) *step {
	st := s.newStep(op, s.wants, s.serves)
	if op < comm.Sum || op > comm.Replace {
		st.problem = fmt.Errorf("%v is not Sum, Prod, Min, Max or Replace", op)
	}
	return st
}

func (s *Schedule) newStep(op comm.Op, out, in []link) (st *step) {
	if last := len(s.idle) - 1; last >= 0 {
		st, s.idle = s.idle[last], s.idle[:last]
	} else {
		st = &step{schedule: s}
	}
	st.op, st.out, st.in, st.problem = op, out, in, nil
	return st
}

// beginTyped is begin for fields of one type, which need not be put in interfaces.
func beginTyped[T any](st *step, fields []Field[T]) Step {
	for i := 0; i < len(fields) && st.problem == nil; i++ {
		st.problem = fields[i].addTo(st)
	}
	return st.begin(nil)
}

func (st *step) begin(fields []AnyField) Step {
	for i := 0; i < len(fields) && st.problem == nil; i++ {
		if isNil(fields[i]) {
			st.problem = fmt.Errorf("field %d is nil", i)
		} else {
			st.problem = fields[i].addTo(st)
		}
	}
	if st.problem = cmp.Or(st.problem, st.schedule.checkApart(st.fields)); st.problem != nil {
		st.standAside()
	} else {
		st.start()
	}
	return Step{st, st.serial}
}

func (st *step) start() {
	c := st.schedule.comm
	var own []byte
	for i := range st.in {
		l := &st.in[i]
		var message []byte
		var reception comm.Request
		if l.rank == c.Rank() {
			message = st.newMessage(l)
			own = message
		} else if place := st.inPlace(cargo.receivesInPlace, l); place != nil {
			reception = comm.Irecv(c, l.rank, ranks.StepTag, place)
		} else {
			message = st.newMessage(l)
			reception = comm.Irecv(c, l.rank, ranks.StepTag, message)
		}
		st.messages, st.receptions = append(st.messages, message), append(st.receptions, reception)
	}
	var toSelf *link
	for i := range st.out {
		l := &st.out[i]
		if l.rank == c.Rank() {
			toSelf = l
			continue
		}
		message := st.inPlace(cargo.sendsInPlace, l)
		if message == nil {
			message = st.newMessage(l)
			st.eachSection(cargo.pack, message, l)
		}
		st.sends = append(st.sends, comm.Isend(c, l.rank, ranks.StepTag, message))
	}
	if toSelf != nil { // last, while the others travel
		st.eachSection(cargo.pack, own, toSelf)
	}
}

// standAside takes part with empty messages, which tell the receivers that
// something is wrong, and drops those that arrive.
func (st *step) standAside() {
	c := st.schedule.comm
	for _, l := range st.in {
		st.sends = append(st.sends, comm.Irecv[byte](c, l.rank, ranks.StepTag, nil))
	}
	for _, l := range st.out {
		st.sends = append(st.sends, comm.Isend[byte](c, l.rank, ranks.StepTag, nil))
	}
}

// inPlace returns the caller's memory if that can be a link's whole message, and otherwise nil.
func (st *step) inPlace(find func(cargo, *link) []byte, l *link) []byte {
	if len(st.cargoes) != 1 {
		return nil
	}
	return find(st.cargoes[0], l)
}

func (st *step) newMessage(l *link) []byte {
	size := 0
	for _, c := range st.cargoes {
		_, size = c.section(size, l)
	}
	return scratch.Borrow[byte](&st.frame, size)
}

func (st *step) eachSection(do func(cargo, []byte, *link), message []byte, l *link) {
	var start, end int
	for _, c := range st.cargoes {
		start, end = c.section(end, l)
		do(c, message[start:end], l)
	}
}

func (st *step) test() bool {
	pending := func(r comm.Request) bool { return r != nil && !r.Test() }
	return !slices.ContainsFunc(st.receptions, pending) && !slices.ContainsFunc(st.sends, pending)
}

func (st *step) end() error {
	defer st.retire()
	var failure error
	for i, reception := range st.receptions {
		err := comm.WaitAll(reception)
		if errors.Is(err, comm.ErrLength) {
			err = fmt.Errorf("rank %d had wrong arguments, or other fields than this rank: %w", st.in[i].rank, err)
		}
		failure = cmp.Or(failure, err)
	}
	// The sends go first, so that no other rank waits while this one unpacks.
	if err := cmp.Or(st.problem, failure, comm.WaitAll(st.sends...)); err != nil {
		return err
	}
	for i, message := range st.messages {
		if message != nil {
			st.eachSection(cargo.unpack, message, &st.in[i])
		}
		for _, c := range st.cargoes {
			c.copyRepeats(&st.in[i])
		}
	}
	return nil
}

// retire gives st back to its schedule, with no hold on the caller's memory or on large buffers.
func (st *step) retire() {
	s := st.schedule
	for _, c := range st.cargoes {
		c.unload()
	}
	s.spare, s.idle = append(s.spare, st.cargoes...), append(s.idle, st)
	st.fields, st.cargoes, st.messages = emptied(st.fields), emptied(st.cargoes), emptied(st.messages)
	st.receptions, st.sends = emptied(st.receptions), emptied(st.sends)
	st.frame.Reset()
	st.serial++
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
