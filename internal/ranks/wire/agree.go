package wire

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// Nobody is the culprit of an error that the ranks have not agreed on.
const Nobody = -1

// A verdict sums up the calls of consecutive ranks.
type verdict struct {
	First     int    // the first of the ranks
	JournalID uint64 // as that rank has it
	Calls     comparison[signature]
	Progress  comparison[journal.Progress]
	Failed    int // the first rank with an error, or Nobody
	TextLen   int // of that error
}

// A comparison holds a value of the first of some ranks, and the first that differs from it.
type comparison[T comparable] struct {
	First, Odd T
	OddRank    int // or Nobody
}

func (c comparison[T]) then(next comparison[T], nextRank int) comparison[T] {
	switch {
	case c.OddRank != Nobody:
		return c
	case next.First != c.First:
		return comparison[T]{c.First, next.First, nextRank}
	default:
		return next
	}
}

// then returns the verdict on v's ranks followed by next's.
func (v verdict) then(next verdict) verdict {
	v.Calls, v.Progress = v.Calls.then(next.Calls, next.First), v.Progress.then(next.Progress, next.First)
	if v.Failed == Nobody {
		v.Failed, v.TextLen = next.Failed, next.TextLen
	}
	return v
}

// Agree opens a collective, given what the caller found wrong with its own arguments. If a
// rank has such an error, or its call differs from that of rank 0, all ranks get the same
// error and that culprit, and may go on. Any other error is Nobody's, and final.
func Agree(v *View, call Call, own error) (culprit int, err error) {
	j, entered := v.Journal(), &journal.Call{Text: journal.TextOf(call.Name)}
	watched := *v
	watched.watch = journal.Watch{Journal: j, Number: j.Begin(entered), Call: entered}
	if watched.watch.Err() == nil {
		culprit, err = agree(&watched, call, own)
	}
	switch failure := watched.watch.Err(); {
	case failure == nil:
		return culprit, err
	case own != nil && !errors.Is(own, failure):
		return Nobody, fmt.Errorf("comm: %w; this rank had the error: %w", failure, own)
	default:
		return Nobody, fmt.Errorf("comm: %w", failure)
	}
}

func agree(v *View, call Call, own error) (culprit int, err error) {
	j, facts := v.journal, encodeFacts(call.Facts)
	mine := verdict{
		First: v.rank, JournalID: j.ID(), Failed: Nobody,
		Calls:    comparison[signature]{First: signatureOf(call, facts), OddRank: Nobody},
		Progress: comparison[journal.Progress]{First: j.Progress(), OddRank: Nobody},
	}
	if mine.JournalID == 0 {
		mine.JournalID = journal.NewID(v.SpaceRank(v.rank))
	}
	var text []byte
	if own != nil {
		text = []byte(own.Error())
		mine.Failed, mine.TextLen = v.rank, len(text)
	}
	verdicts := []verdict{mine}
	if err := Allreduce(v, verdicts, func(dst, a, b []verdict) { dst[0] = a[0].then(b[0]) }); err != nil {
		return Nobody, err
	}
	all := &verdicts[0]
	j.SetID(all.JournalID)
	switch {
	case all.Progress.OddRank != Nobody:
		return Nobody, failOnProgress(v, all.Progress)
	case all.Failed == v.rank:
		// Should this fail, own is still the better account of what went wrong.
		_ = Bcast(v, v.rank, text)
		return v.rank, own
	case all.Failed != Nobody:
		theirs, err := textOf(v, all.Failed, nil, all.TextLen)
		if err != nil {
			return Nobody, err
		}
		return all.Failed, errors.New(theirs)
	case all.Calls.OddRank != Nobody:
		return explainCalls(v, all.Calls, facts)
	default:
		return Nobody, nil
	}
}

func explainCalls(v *View, calls comparison[signature], facts []byte) (culprit int, err error) {
	if difference := calls.Odd.difference(calls.First); difference != nil {
		return calls.OddRank, difference
	}
	odd, err := textOf(v, calls.OddRank, facts, calls.Odd.FactsLen)
	if err != nil {
		return Nobody, err
	}
	first, err := textOf(v, 0, facts, calls.First.FactsLen)
	if err != nil {
		return Nobody, err
	}
	return calls.OddRank, factsDifference(calls.Odd.Name, odd, first)
}

// failOnProgress makes the journal fail, and names the first of their recent calls in which two ranks differ.
func failOnProgress(v *View, progress comparison[journal.Progress]) error {
	const compared = 64 // calls: seldom do more pass before a rank needs the other
	last := min(progress.First.Count, progress.Odd.Count)
	var first, odd [compared]journal.Entry
	v.journal.Trail(first[:], last)
	odd = first
	if err := Bcast(v, 0, first[:]); err != nil {
		return err
	}
	if err := Bcast(v, progress.OddRank, odd[:]); err != nil {
		return err
	}
	failure := journal.FirstConflict(0, first[:], progress.OddRank, odd[:], last)
	v.journal.Fail(failure)
	return failure.Cause
}

// textOf returns the text that the given rank passes, whose length all know.
func textOf(v *View, rank int, text []byte, length int) (string, error) {
	if v.rank != rank {
		text = make([]byte, length)
	}
	err := Bcast(v, rank, text)
	return string(text), err
}
