package comm

import (
	"errors"
	"fmt"
)

// A RankError is an error that arose on one rank.
type RankError struct {
	Rank int
	Err  error // on other ranks, only its text
}

func (e *RankError) Error() string { return fmt.Sprintf("rank %d: %v", e.Rank, e.Err) }

// Unwrap returns e.Err.
func (e *RankError) Unwrap() error { return e.Err }

// Agree turns an error on any rank into an error on all. It is collective. It
// returns nil if every rank passes nil, and otherwise a [RankError] for the
// lowest rank that does not.
func (c *Comm) Agree(err error) error { return c.agree(call{Name: named("Agree")}, nil, err) }

const nobody = -1

// A verdict sums up the calls of consecutive ranks.
type verdict struct {
	First     int // the first of the ranks
	FirstCall call
	Odd       int // the first whose call is not FirstCall, or nobody
	OddCall   call
	Failed    int // the first with an error, or nobody
	TextLen   int // of that error
}

// then returns the verdict on v's ranks followed by next's.
func (v verdict) then(next verdict) verdict {
	if v.Odd == nobody {
		if next.FirstCall != v.FirstCall {
			v.Odd, v.OddCall = next.First, next.FirstCall
		} else {
			v.Odd, v.OddCall = next.Odd, next.OddCall
		}
	}
	if v.Failed == nobody {
		v.Failed, v.TextLen = next.Failed, next.TextLen
	}
	return v
}

// agree returns the same error on all ranks if one has its own, or if their calls differ.
func (c *Comm) agree(this call, facts []byte, own error) error {
	mine := verdict{First: c.rank, FirstCall: this, Odd: nobody, Failed: nobody}
	var text string
	if own != nil {
		text = own.Error()
		mine.Failed, mine.TextLen = c.rank, len(text)
	}
	all := []verdict{mine}
	if err := allreduce(c, all, func(dst, a, b []verdict) { dst[0] = a[0].then(b[0]) }); err != nil {
		return err
	}
	switch v := all[0]; {
	case v.Failed == c.rank:
		// Should this fail, own is still the better account of what went wrong.
		_ = bcast(c, c.rank, []byte(text))
		return &RankError{c.rank, own}
	case v.Failed != nobody:
		theirs, err := c.textOf(v.Failed, nil, v.TextLen)
		if err != nil {
			return err
		}
		return &RankError{v.Failed, errors.New(theirs)}
	case v.Odd != nobody:
		return c.explain(v, facts)
	default:
		return nil
	}
}

// explain returns the error for a verdict with an odd call.
func (c *Comm) explain(v verdict, facts []byte) error {
	if difference := v.OddCall.difference(v.FirstCall); difference != nil {
		return &RankError{v.Odd, difference}
	}
	odd, err := c.textOf(v.Odd, facts, v.OddCall.FactsLen)
	if err != nil {
		return err
	}
	first, err := c.textOf(v.First, facts, v.FirstCall.FactsLen)
	if err != nil {
		return err
	}
	return &RankError{v.Odd, factsDifference(v.OddCall.Name, odd, first)}
}

// textOf returns the text that the given rank passes, whose length all know.
func (c *Comm) textOf(rank int, text []byte, length int) (string, error) {
	if c.rank != rank {
		text = make([]byte, length)
	}
	err := bcast(c, rank, text)
	return string(text), err
}
