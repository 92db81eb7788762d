package comm

import "errors"

// freed is the space of a communicator after Free. Its context may have a new
// owner by then, whose messages it must not meet.
type freed struct{ Space }

var errFreed = errors.New("comm: the communicator has been freed")

func (freed) Send(int, int, []byte) Request { return refused{errFreed} }
func (freed) Recv(int, int, []byte) Request { return refused{errFreed} }
