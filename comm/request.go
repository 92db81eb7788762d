package comm

import (
	"runtime"
	"time"
)

// A Request is an operation that has been started. It must be waited for
// exactly once and not be used afterwards, since a space may recycle it.
// Waiting for or testing one request lets the rank's others advance too.
type Request interface {
	// Wait blocks until the operation has finished, and returns its error.
	Wait() error

	// Test reports whether the operation has finished. Call it now and then
	// during long computations: some spaces move data only when asked.
	Test() bool
}

// WaitAll waits for every request that is not nil, sets it to nil, and returns
// the first error.
func WaitAll(requests ...Request) error {
	var first error
	for i, r := range requests {
		if r == nil {
			continue
		}
		requests[i] = nil
		if err := r.Wait(); first == nil {
			first = err
		}
	}
	return first
}

// WaitAny waits for whichever request finishes first, sets it to nil, and
// returns its index and its error. It returns -1 if all the requests are nil.
func WaitAny(requests []Request) (int, error) {
	// Polling briefly keeps latency low; napping later frees the core.
	const eagerPolls, nap = 1000, 50 * time.Microsecond
	for polls := 0; ; polls++ {
		pending := false
		for i, r := range requests {
			if r == nil {
				continue
			}
			if r.Test() {
				requests[i] = nil
				return i, r.Wait()
			}
			pending = true
		}
		switch {
		case !pending:
			return -1, nil
		case polls < eagerPolls:
			runtime.Gosched()
		default:
			time.Sleep(nap)
		}
	}
}

// refused is the request of an operation that was never started.
type refused struct{ err error }

func (r refused) Wait() error { return r.err }
func (refused) Test() bool    { return true }
