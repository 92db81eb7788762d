// Package rankrun runs the body of one rank, for any backend.
package rankrun

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/lanesort/lanesort/comm"
)

// Run calls body on s and then done, however body ends. The error for done is
// nil if body returned nil, and otherwise wraps a [comm.RankError].
func Run(s comm.Space, body func(*comm.Comm) error, done func(error)) {
	err := errors.New("its goroutine exited without returning") // as testing.T.Fatal does
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
		}
		if _, named := errors.AsType[*comm.RankError](err); err != nil && !named {
			err = &comm.RankError{Rank: s.Rank(), Err: err}
		}
		done(err)
	}()
	err = body(comm.New(s))
}
