package runs

import (
	"io"
	"sync"
)

// Steps are what is done with each piece of some work that one worker takes.
type Steps struct {
	// Take runs alone, and returns io.EOF when no piece is left. If the piece is oversized,
	// no other is taken until it has been given, so that memory holds only one such.
	Take func() (isOversized bool, err error)
	// Work runs beside any other step.
	Work func() error
	// Give runs in the order of Take, on the goroutine that called [InTurns]. It may return
	// io.EOF to stop.
	Give func() error
}

// workerCount returns how many pieces some threads have under way. One more keeps them busy while
// a piece waits for its turn.
func workerCount(threads int) int {
	if threads == 1 {
		return 1
	}
	return threads + 1
}

// InTurns makes steps for each worker, and runs them on some threads until no piece
// is left. It returns the error of the earliest piece that has one, so the outcome does not
// depend on their speeds. The workers have ended when it returns, even if Give panics.
func InTurns(threads int, newSteps func(worker int) Steps) error {
	var err error
	if threads == 1 {
		err = runAlone(newSteps(0))
	} else {
		err = runTogether(threads, newSteps)
	}
	if err == io.EOF { //nolint:errorlint // an error that only wraps it is a failure
		return nil
	}
	return err
}

func runAlone(steps Steps) (err error) {
	for err == nil {
		if _, err = steps.Take(); err == nil {
			err = steps.Work()
		}
		if err == nil {
			err = steps.Give()
		}
	}
	return err
}

type turns struct {
	taking    sync.Mutex
	exhausted bool
	taken     chan *worker  // in the order of their pieces
	running   chan struct{} // has a token for each step that runs
	quit      chan struct{} // is closed when no more pieces are wanted
}

type worker struct {
	Steps
	worked chan error
	given  chan struct{}
}

func runTogether(threads int, newSteps func(worker int) Steps) error {
	t := &turns{taken: make(chan *worker, workerCount(threads)), running: make(chan struct{}, threads), quit: make(chan struct{})}
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(t.quit)
	for i := range workerCount(threads) {
		w := &worker{newSteps(i), make(chan error, 1), make(chan struct{}, 1)}
		workers.Go(func() {
			for t.handle(w) {
			}
		})
	}
	for {
		w := <-t.taken
		if err := <-w.worked; err != nil {
			return err
		}
		if err := t.run(w.Give); err != nil {
			return err
		}
		w.given <- struct{}{}
	}
}

func (t *turns) run(step func() error) error {
	t.running <- struct{}{}
	defer func() { <-t.running }()
	return step()
}

// handle takes one piece through its steps, and reports whether to go on.
func (t *turns) handle(w *worker) bool {
	t.taking.Lock()
	unlock := sync.OnceFunc(t.taking.Unlock)
	defer unlock()
	if t.exhausted || t.hasQuit() {
		return false
	}
	t.running <- struct{}{}
	isOversized, err := w.Take()
	t.exhausted = err != nil
	t.taken <- w
	if !isOversized {
		unlock()
	}
	if err == nil {
		err = w.Work()
	}
	<-t.running
	w.worked <- err
	select {
	case <-w.given:
		return true
	case <-t.quit:
		return false
	}
}

func (t *turns) hasQuit() bool {
	select {
	case <-t.quit:
		return true
	default:
		return false
	}
}
