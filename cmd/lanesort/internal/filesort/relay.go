package filesort

import (
	"io"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
)

// messageBytes are enough to pay for a message, and little for its receiver to hold.
const messageBytes = 2 << 20

// relay is collective. It passes what each rank writes, in order of rank, to a writer on
// one of them. That rank asks each other for its bytes, so none flood it, and none are
// made after it has failed.
func (r *rank) relay(to int, out io.Writer, write func(io.Writer) error) error {
	c := ranks.Private(r.Comm)
	var own error
	if r.Rank() != to {
		isWanted, err := ranks.RecvSized(c, to, nil)
		if err != nil {
			return err
		}
		s := &sender{c: c, to: to}
		if len(isWanted) > 0 {
			own = write(s)
		}
		if s.send(nil); s.err != nil { // an empty message ends them
			return s.err
		}
		return r.agree(own)
	}
	var message []byte
	for from := range r.Size() {
		if from == to {
			if own == nil {
				own = write(out)
			}
			continue
		}
		err := ranks.StartSendSized(c, from, make([]byte, raw.OneIf[int](own == nil))).Wait()
		for err == nil {
			if message, err = ranks.RecvSized(c, from, message); len(message) == 0 {
				break
			} else if own == nil {
				_, own = out.Write(message)
			}
		}
		if err != nil {
			return err
		}
	}
	return r.agree(own)
}

type sender struct {
	c   *comm.Comm
	to  int
	err error
}

func (s *sender) send(message []byte) {
	if s.err == nil {
		s.err = ranks.StartSendSized(s.c, s.to, message).Wait()
	}
}

func (s *sender) Write(data []byte) (int, error) {
	for message := range slices.Chunk(data, messageBytes) {
		s.send(message)
	}
	return len(data), s.err
}
