package comm

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/ranks/wire"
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
func (c *Comm) Agree(err error) error { return c.agree(call{Name: "Agree"}, err) }

// agree returns the same error on all ranks if one has its own, or if their calls differ.
func (c *Comm) agree(this call, own error) error {
	culprit, err := wire.Agree(c.view(), this, own)
	if culprit != wire.Nobody {
		return &RankError{culprit, err}
	}
	return err
}
