package plan

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/journal"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
	"github.com/lanesort/lanesort/internal/ranks/scalar"
)

// A stamp starts each message of a step, and says which call that belongs to. It is some
// words and then the text of the call.
type stamp []uint64

// The words of a stamp.
const (
	stampNumber = iota
	stampPattern
	stampDigest
	stampValueBytes
	stampHasBody // 1 if the values follow in a message of their own, and not in this one
	stampIsVoid  // 1 if the sender had wrong arguments, and has no values
	stampText
)

const stampBytes = 8*stampText + len(journal.Text{})

// The error for a message of the wrong length must keep a whole stamp.
const _ = uint(mailbox.StartBytes - stampBytes)

func stampIn(message []byte) stamp { return raw.Slice[uint64](message[:stampBytes]) }

func (s stamp) text() *journal.Text { return (*journal.Text)(raw.Slice[byte](s[stampText:])) }

// minBodyBytes of values cost more to copy behind a stamp than a second message does.
const minBodyBytes = 16 << 10

// A shape is what the ranks must agree on in a field.
type shape struct {
	layout *scalar.Layout
	levels int
}

func (s shape) String() string {
	if s.levels == 1 {
		return s.layout.Text
	}
	return fmt.Sprintf("%d levels of %s", s.levels, s.layout.Text)
}

// call returns the journal's form of a step whose fields have all been added.
func (st *Step) call() *journal.Call {
	p := st.plan
	pattern := journal.Mix(p.digest, raw.OneIf[uint64](st.isGather)) | 1 // since 0 is for other collectives
	digest := journal.Mix(pattern, uint64(st.op))
	for _, s := range st.shapes {
		digest = journal.Mix(journal.Mix(digest, s.layout.Digest), uint64(s.levels))
	}
	call := p.calls[digest]
	if call == nil {
		call = &journal.Call{Pattern: pattern, Digest: digest, Text: journal.TextOf(st.describe())}
		p.calls[digest] = call
	}
	return call
}

func (st *Step) describe() string {
	fields := make([]string, len(st.shapes))
	for i, s := range st.shapes {
		fields[i] = s.String()
	}
	if st.isGather {
		return fmt.Sprintf("Gather(%v; %s)", st.plan, strings.Join(fields, ", "))
	}
	return fmt.Sprintf("Scatter(%v; %v; %s)", st.plan, st.op, strings.Join(fields, ", "))
}

// valueBytes returns the size of a link's values, without any padding between fields.
func (st *Step) valueBytes(l *link) int64 { return int64(l.count) * st.bytesPerID }

// hasBody reports whether a link's values travel apart from their stamp. A single field
// can then go straight from or to the caller's memory.
func (st *Step) hasBody(l *link) bool {
	return len(st.shapes) == 1 && st.valueBytes(l) >= minBodyBytes
}

// bodyTag depends on the call, so that a body meant for another does not reach the
// caller's memory. The stamp decides, should two calls have one tag.
func (st *Step) bodyTag() int {
	const first = ranks.StepTag + 1
	return first + int(journal.Mix(st.watch.Call.Digest, st.watch.Number)%(comm.MaxTag+1-first))
}

// writeStamp starts a message.
func (st *Step) writeStamp(message []byte, l *link) {
	s, call := stampIn(message), st.watch.Call
	s[stampNumber], s[stampPattern], s[stampDigest], *s.text() = st.watch.Number, call.Pattern, call.Digest, call.Text
	s[stampValueBytes] = uint64(st.valueBytes(l))
	s[stampHasBody], s[stampIsVoid] = raw.OneIf[uint64](st.hasBody(l)), raw.OneIf[uint64](st.problem != nil)
}

// checkStamp returns nil if a message that was received with some error is the right one.
// If other messages are now left without a partner, it makes the journal fail.
func (st *Step) checkStamp(message []byte, l *link, err error) error {
	if err != nil {
		if !errors.Is(err, comm.ErrLength) {
			return err
		}
		dropped, isKept := errors.AsType[*mailbox.LengthError](err)
		if !isKept || len(dropped.Start) < stampBytes {
			err = fmt.Errorf("rank %d had wrong arguments, or began another step than %v: %w", l.rank, st.watch.Call.Text, err)
			if st.hasBody(l) {
				st.plan.journal.Fail(&journal.Failure{From: st.watch.Number, Cause: err})
			}
			return err
		}
		copy(message, dropped.Start[:stampBytes])
	}
	theirs, own := stampIn(message), &st.watch
	isSameStep := theirs[stampNumber] == own.Number && theirs[stampPattern] == own.Call.Pattern
	isSameCall := isSameStep && theirs[stampDigest] == own.Call.Digest
	switch {
	case isSameCall && theirs[stampIsVoid] == 0:
		return err
	case isSameStep && theirs[stampIsVoid] == 1:
		err = fmt.Errorf("rank %d had wrong arguments for %v", l.rank, theirs.text())
	default:
		began := journal.Entry{Number: theirs[stampNumber], Call: journal.Call{Pattern: theirs[stampPattern], Text: *theirs.text()}}
		err = journal.Conflict(st.plan.comm.Rank(), own.Entry(), l.rank, began).Cause
	}
	if theirs[stampValueBytes] != uint64(st.valueBytes(l)) {
		err = fmt.Errorf("%w: %w", err, comm.ErrLength)
	}
	if !isSameStep || !isSameCall && (theirs[stampHasBody] == 1 || st.hasBody(l)) {
		st.plan.journal.Fail(&journal.Failure{From: min(own.Number, theirs[stampNumber]), Cause: err})
	}
	return err
}
