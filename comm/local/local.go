// Package local runs ranks as goroutines of one process, with no need for MPI.
//
// A message is copied once, from the sender's slice to the receiver's, and is
// never buffered: a send finishes only when it has been received. A program
// that works here therefore does not depend on how much an MPI will buffer.
package local

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/ranks/rankrun"
)

// Run calls body once for each rank, concurrently, and waits for them all.
//
// When a rank returns an error or panics, the other ranks' operations fail, and
// Run returns that first error, which is or wraps a [comm.RankError]. An
// operation that needs a rank that has already returned fails too, and so does
// any on c once body has returned.
func Run(ranks int, body func(c *comm.Comm) error) error {
	if ranks < 1 {
		return fmt.Errorf("local: cannot run %d ranks", ranks)
	}
	w := newWorld(ranks)
	errs := make([]error, ranks)
	var running sync.WaitGroup
	for rank := range ranks {
		running.Go(func() {
			rankrun.Run(&w.ranks[rank], body, func(err error) {
				errs[rank] = err
				w.leave(rank, err)
			})
		})
	}
	running.Wait()

	first := w.failure.Load()
	if first == nil {
		return nil
	}
	// An agreed error is only text, except on the rank where it arose.
	if named, ok := errors.AsType[*comm.RankError](first.cause); ok && 0 <= named.Rank && named.Rank < ranks {
		if original := errs[named.Rank]; original != nil && original.Error() == first.cause.Error() {
			return original
		}
	}
	return first.cause
}
