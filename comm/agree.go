package comm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/machine/raw"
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
func (c *Comm) Agree(err error) error { return c.agree(call{Kind: agreeCall}, err) }

type callKind int

const (
	agreeCall callKind = iota
	barrierCall
	dupCall
	splitCall
	bcastCall
	gatherCall
	gathervCall
	scatterCall
	scattervCall
	allgatherCall
	allgathervCall
	alltoallCall
	alltoallvCall
	reduceCall
	allreduceCall
	scanCall
	exscanCall
	reduceScatterCall
)

func (k callKind) String() string {
	return [...]string{
		"Agree", "Barrier", "Dup", "Split", "Bcast", "Gather", "Gatherv", "Scatter", "Scatterv",
		"Allgather", "Allgatherv", "Alltoall", "Alltoallv",
		"Reduce", "Allreduce", "Scan", "Exscan", "ReduceScatter",
	}[k]
}

// A call is what must be the same on all ranks in a collective.
type call struct {
	Kind              callKind
	Root, Count, Elem int
	Op                Op
}

// difference says how a differs from b, the call of rank 0.
func (a call) difference(b call) error {
	switch {
	case a.Kind != b.Kind:
		return fmt.Errorf("comm: %v called while rank 0 calls %v", a.Kind, b.Kind)
	case a.Root != b.Root:
		return fmt.Errorf("comm: %v: the root is %d, but %d on rank 0", a.Kind, a.Root, b.Root)
	case a.Elem != b.Elem:
		return fmt.Errorf("comm: %v: elements have %d bytes, but %d on rank 0", a.Kind, a.Elem, b.Elem)
	case a.Count != b.Count:
		return fmt.Errorf("comm: %v: the length is %d, but %d on rank 0", a.Kind, a.Count, b.Count)
	default:
		return fmt.Errorf("comm: %v: the operation is %v, but %v on rank 0", a.Kind, a.Op, b.Op)
	}
}

// beginOn is begin for a collective on elements of type T.
func beginOn[T any](c *Comm, this call, problems ...error) error {
	this.Elem = raw.Size[T]()
	return c.begin(this, checkType[T](), cmp.Or(problems...))
}

// begin opens a collective, given what the caller found wrong with its own
// arguments. It returns nil if the collective can go ahead.
func (c *Comm) begin(this call, problems ...error) error {
	err := cmp.Or(problems...)
	if err != nil {
		err = fmt.Errorf("comm: %v: %w", this.Kind, err)
	}
	if c.lane == libraryLane {
		return err
	}
	return c.agree(this, err)
}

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
	switch {
	case v.Odd != nobody:
	case next.FirstCall != v.FirstCall:
		v.Odd, v.OddCall = next.First, next.FirstCall
	default:
		v.Odd, v.OddCall = next.Odd, next.OddCall
	}
	if v.Failed == nobody {
		v.Failed, v.TextLen = next.Failed, next.TextLen
	}
	return v
}

func (c *Comm) agree(this call, own error) error {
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
		theirs := make([]byte, v.TextLen)
		if err := bcast(c, v.Failed, theirs); err != nil {
			return err
		}
		return &RankError{v.Failed, errors.New(string(theirs))}
	case v.Odd != nobody:
		return &RankError{v.Odd, v.OddCall.difference(v.FirstCall)}
	default:
		return nil
	}
}
