package runs

import (
	"errors"
	"io"
	"sync"

	"github.com/lanesort/lanesort/internal/sorting/team"
)

// Steps are what one thread does with each piece of some work.
type Steps struct {
	Take func() error // runs alone; it returns io.EOF when no piece is left
	Work func() error // runs beside any other step
	Give func() error // runs alone, in the order of Take; it may return io.EOF to stop
}

// InTurns runs steps on some threads until no piece is left. It returns the error of
// the earliest piece that has one, so the outcome does not depend on their speeds.
func InTurns(threads int, newSteps func() Steps) error {
	var t turns
	t.changed.L = &t.giving
	team.Run(threads, func(int) {
		steps := newSteps()
		for t.handle(steps) {
		}
	})
	if errors.Is(t.err, io.EOF) {
		return nil
	}
	return t.err
}

type turns struct {
	taking    sync.Mutex
	taken     int
	exhausted bool

	giving  sync.Mutex
	changed sync.Cond
	given   int
	err     error
}

// handle takes one piece through its steps, and reports whether to go on.
func (t *turns) handle(steps Steps) bool {
	turn, err := t.take(steps)
	if err == nil {
		err = steps.Work()
	}
	t.giving.Lock()
	defer t.giving.Unlock()
	for t.given != turn && t.err == nil {
		t.changed.Wait()
	}
	if t.err != nil {
		return false
	}
	if err == nil {
		err = steps.Give()
	}
	t.given, t.err = turn+1, err
	t.changed.Broadcast()
	return err == nil
}

func (t *turns) take(steps Steps) (turn int, err error) {
	t.taking.Lock()
	defer t.taking.Unlock()
	turn, err = t.taken, io.EOF
	if !t.exhausted {
		err = steps.Take()
	}
	t.taken, t.exhausted = turn+1, err != nil
	return turn, err
}
