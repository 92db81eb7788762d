// Package mailbox matches the messages that reach a rank with the receives that
// it starts, in the order that a [comm.Space] promises.
package mailbox

import (
	"fmt"
	"slices"
	"time"

	"github.com/lanesort/lanesort/comm"
)

// Patience is how long an operation waits before its backend suspects that it
// never will end. Even with all other ranks gone, another goroutine of the same
// rank may be about to send.
const Patience = time.Second

// A Box holds messages M and receives R that have found no partner yet. The
// zero Box is empty. It is not safe for concurrent use.
type Box[M, R any] struct {
	messages queue[M]
	receives queue[R]
}

// Deliver returns the oldest receive that matches m, or else keeps m.
func (b *Box[M, R]) Deliver(src, tag int, m M) (r R, matched bool) {
	if r, matched = b.receives.take(src, tag); !matched {
		b.messages = append(b.messages, entry[M]{src, tag, m})
	}
	return r, matched
}

// Request returns the oldest message that matches r, or else keeps r.
func (b *Box[M, R]) Request(src, tag int, r R) (m M, matched bool) {
	if m, matched = b.messages.take(src, tag); !matched {
		b.receives = append(b.receives, entry[R]{src, tag, r})
	}
	return m, matched
}

// Remove removes and returns the messages and receives whose source is doomed.
func (b *Box[M, R]) Remove(doomed func(src int) bool) ([]M, []R) {
	return b.messages.remove(func(e entry[M]) bool { return doomed(e.src) }),
		b.receives.remove(func(e entry[R]) bool { return doomed(e.src) })
}

// Cancel removes and returns the receives that name src, a rank or AnySource.
func (b *Box[M, R]) Cancel(src int) []R {
	return b.receives.remove(func(e entry[R]) bool { return e.src == src })
}

// Withdraw removes and returns the messages and receives that pass their tests.
func (b *Box[M, R]) Withdraw(isMessage func(M) bool, isReceive func(R) bool) ([]M, []R) {
	return b.messages.remove(func(e entry[M]) bool { return isMessage(e.value) }),
		b.receives.remove(func(e entry[R]) bool { return isReceive(e.value) })
}

// Waiting returns all messages and receives, and leaves them in the box.
func (b *Box[M, R]) Waiting() ([]M, []R) { return b.messages.values(), b.receives.values() }

// A LengthError is that of a receive that matched a message of another length.
type LengthError struct {
	Source, MessageBytes, BufferBytes int
	// Start has up to StartBytes of the message, which may say what it was for.
	Start []byte
}

// StartBytes hold the stamp of a schedule's message.
const StartBytes = 128

func (e *LengthError) Error() string {
	return fmt.Sprintf("%v: rank %d sent %d bytes for a buffer of %d", comm.ErrLength, e.Source, e.MessageBytes, e.BufferBytes)
}

// Unwrap returns [comm.ErrLength].
func (e *LengthError) Unwrap() error { return comm.ErrLength }

// Returned returns the named backend's error for an operation that needs a rank
// whose body has returned.
func Returned(backend string, rank int) error {
	return fmt.Errorf("%s: rank %d has already returned", backend, rank)
}

type entry[T any] struct {
	src, tag int
	value    T
}

type queue[T any] []entry[T]

func (q *queue[T]) take(src, tag int) (value T, found bool) {
	for i, e := range *q {
		if e.tag == tag && (e.src == src || e.src == comm.AnySource || src == comm.AnySource) {
			*q = slices.Delete(*q, i, i+1)
			return e.value, true
		}
	}
	return value, false
}

func (q *queue[T]) values() []T {
	values := make([]T, len(*q))
	for i, e := range *q {
		values[i] = e.value
	}
	return values
}

func (q *queue[T]) remove(doomed func(entry[T]) bool) (removed []T) {
	*q = slices.DeleteFunc(*q, func(e entry[T]) bool {
		if !doomed(e) {
			return false
		}
		removed = append(removed, e.value)
		return true
	})
	return removed
}
