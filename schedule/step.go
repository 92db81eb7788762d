package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
)

// gathering stands where a scatter has its operation.
const gathering comm.Op = 0

// A stepper is a step of any type.
type stepper interface {
	current() (serial int)
	test() bool
	end() error
}

// A step holds the buffers of one exchange. Its schedule keeps it for the next.
type step[T any] struct {
	schedule *Schedule
	op       comm.Op
	merger   merger[T]
	serial   int // how many exchanges it has ended

	problem    error
	from, to   []array[T] // for each field
	out, in    []link
	buffer     []T
	messages   [][]T // for each of in; nil if received in place
	sends      []comm.Request
	receptions []comm.Request // for each of in; nil for the rank's own
}

func idleStep[T any](s *Schedule, op comm.Op) *step[T] {
	for i, idle := range s.idle {
		if st, ok := idle.(*step[T]); ok && st.op == op {
			s.idle = slices.Delete(s.idle, i, i+1)
			return st
		}
	}
	st := &step[T]{schedule: s, op: op, out: s.serves, in: s.wants}
	if op != gathering {
		st.out, st.in = st.in, st.out
	}
	return st
}

// accept checks the fields and records their arrays. It returns the number of
// values for an id, over all fields.
func (st *step[T]) accept(fields []Field[T]) (values int, err error) {
	s := st.schedule
	if raw.HasPointers[T]() {
		return 0, fmt.Errorf("a %T holds pointers, which cannot cross ranks", []T(nil))
	}
	for i, f := range fields {
		levels := cmp.Or(f.Levels, 1)
		switch {
		case levels < 0 || f.OwnedOrder|f.WantedOrder|ByLevel != ByLevel:
			return 0, fmt.Errorf("field %d has %d levels, in orders %d and %d", i, levels, f.OwnedOrder, f.WantedOrder)
		case len(f.Owned)%levels != 0 || len(f.Owned)/levels != s.owned:
			return 0, fmt.Errorf("owned has %d elements in field %d, not %d for each of %d ids", len(f.Owned), i, levels, s.owned)
		case len(f.Wanted)%levels != 0 || len(f.Wanted)/levels != s.wanted:
			return 0, fmt.Errorf("wanted has %d elements in field %d, not %d for each of %d ids", len(f.Wanted), i, levels, s.wanted)
		}
		for j, other := range fields {
			if raw.Overlap(f.Owned, other.Wanted) && (i != j || !s.oneArray || &f.Owned[0] != &f.Wanted[0] || f.OwnedOrder != f.WantedOrder) {
				return 0, fmt.Errorf("owned and wanted overlap, in fields %d and %d", i, j)
			}
		}
		from, to := newArray(f.Owned, levels, f.OwnedOrder), newArray(f.Wanted, levels, f.WantedOrder)
		if st.op != gathering {
			from, to = to, from
		}
		st.from, st.to, values = append(st.from, from), append(st.to, to), values+levels
	}
	return values, nil
}

func (st *step[T]) begin(fields []Field[T], problem error) Step {
	values, err := st.accept(fields)
	if st.problem = cmp.Or(problem, err); st.problem != nil {
		st.standAside()
		return Step{st, st.serial}
	}

	c, total := st.schedule.comm, 0
	for _, links := range [...][]link{st.in, st.out} {
		for _, l := range links {
			total += l.count * values
		}
	}
	if len(st.buffer) < total {
		st.buffer = scratch.Make[T](total)
	}
	free, own := st.buffer, []T(nil)
	take := func(l *link) (message []T) {
		message, free = free[:l.count*values], free[l.count*values:]
		return message
	}

	for i := range st.in {
		l := &st.in[i]
		message, reception := take(l), comm.Request(nil)
		if l.rank == c.Rank() {
			own = message
		} else if place, ok := inPlace(st.to, l); ok && st.op == gathering {
			message, reception = nil, comm.Irecv(c, l.rank, ranks.StepTag, place)
		} else {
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
		message, ok := inPlace(st.from, l)
		if !ok || len(l.repeats) > 0 {
			message = take(l)
			st.pack(message, l)
		}
		st.sends = append(st.sends, comm.Isend(c, l.rank, ranks.StepTag, message))
	}
	if toSelf != nil { // last, while the others travel
		st.pack(own, toSelf)
	}
	return Step{st, st.serial}
}

// standAside takes part with empty messages, which tell the receivers that
// something is wrong, and drops those that arrive.
func (st *step[T]) standAside() {
	c := st.schedule.comm
	for _, l := range st.in {
		st.sends = append(st.sends, comm.Irecv[byte](c, l.rank, ranks.StepTag, nil))
	}
	for _, l := range st.out {
		st.sends = append(st.sends, comm.Isend[byte](c, l.rank, ranks.StepTag, nil))
	}
}

// inPlace returns the memory of a link's values, if it can be the message itself.
func inPlace[T any](arrays []array[T], l *link) ([]T, bool) {
	if len(arrays) != 1 || len(l.places) != 1 || l.places[0].offsets != nil {
		return nil, false
	}
	return arrays[0].contiguous(l.places[0].start, l.count)
}

func (st *step[T]) pack(message []T, l *link) {
	for _, a := range st.from {
		a.pack(message, l.places)
		for _, r := range l.repeats {
			for level := range a.levels {
				st.merger.one(&message[r.value*a.levels+level], *a.value(r.place, level))
			}
		}
		message = message[l.count*a.levels:]
	}
}

func (st *step[T]) unpack(message []T, l *link) {
	for _, a := range st.to {
		if message != nil {
			a.unpack(message, l.places, &st.merger)
			message = message[l.count*a.levels:]
		}
		for _, r := range l.repeats {
			for level := range a.levels {
				*a.value(r.place, level) = *a.value(r.first, level)
			}
		}
	}
}

func (st *step[T]) current() int { return st.serial }

func (st *step[T]) test() bool {
	pending := func(r comm.Request) bool { return r != nil && !r.Test() }
	return !slices.ContainsFunc(st.receptions, pending) && !slices.ContainsFunc(st.sends, pending)
}

func (st *step[T]) end() error {
	var failure error
	for i, reception := range st.receptions {
		err := comm.WaitAll(reception)
		if errors.Is(err, comm.ErrLength) {
			err = fmt.Errorf("rank %d had wrong arguments, or other fields than this rank: %w", st.in[i].rank, err)
		}
		failure = cmp.Or(failure, err)
	}
	// The sends go first, so that no other rank waits while this one unpacks.
	failure = cmp.Or(st.problem, failure, comm.WaitAll(st.sends...))
	for i := 0; failure == nil && i < len(st.in); i++ {
		st.unpack(st.messages[i], &st.in[i])
	}

	clear(st.from) // they are the caller's memory
	clear(st.to)
	st.from, st.to, st.messages, st.receptions, st.sends = st.from[:0], st.to[:0], st.messages[:0], st.receptions[:0], st.sends[:0]
	st.serial++
	st.schedule.idle = append(st.schedule.idle, st)
	return failure
}
