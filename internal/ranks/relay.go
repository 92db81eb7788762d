package ranks

import (
	"iter"

	"github.com/lanesort/lanesort/comm"
)

// A note tells one rank of a part that another has for it, and may carry that part.
// It is a header and then the payload, so that notes can lie end to end.
type note []uint64

// The words of a note's header.
const (
	noteTo = iota
	noteFrom
	noteColumn
	noteCount  // of the part's elements
	noteLength // in words, with the header
	noteHeader
)

func eachNote(notes []uint64) iter.Seq[note] {
	return func(yield func(note) bool) {
		for rest := notes; len(rest) > 0 && yield(rest[:rest[noteLength]]); {
			rest = rest[rest[noteLength]:]
		}
	}
}

// relay takes all ranks' notes to the ranks that they are for, in log p rounds however
// many partners a rank has. As in Bruck's Alltoall, each round takes a note by one bit
// of the distance that it has left to go.
func relay(c *comm.Comm, notes []uint64) ([]uint64, error) {
	me, size := c.Rank(), c.Size()
	for bit := 1; bit < size; bit *= 2 {
		var staying, leaving []uint64
		for n := range eachNote(notes) {
			if distance := (int(n[noteTo]) - me + size) % size; distance&bit != 0 {
				leaving = append(leaving, n...)
			} else {
				staying = append(staying, n...)
			}
		}
		arrived, err := pass(c, (me+bit)%size, (me-bit+size)%size, leaving)
		if err != nil {
			return nil, err
		}
		notes = append(staying, arrived...) //nolint:gocritic // staying is not used again
	}
	return notes, nil
}

// headWords is the length of a message that costs little more than an empty one.
const headWords = 128

// pass sends words to one rank, and returns those that another sends. The first message
// has a fixed length, and holds their number and as many as fit. So a few take only one.
func pass(c *comm.Comm, to, from int, words []uint64) ([]uint64, error) {
	out, in := make([]uint64, headWords), make([]uint64, headWords)
	out[0] = uint64(len(words))
	rest := words[copy(out[1:], words):]
	if err := comm.WaitAll(comm.Irecv(c, from, moveTag, in), comm.Isend(c, to, moveTag, out)); err != nil {
		return nil, err
	}

	arrived := make([]uint64, in[0])
	var receiving, sending comm.Request
	if missing := arrived[copy(arrived, in[1:]):]; len(missing) > 0 {
		receiving = comm.Irecv(c, from, moveTag, missing)
	}
	if len(rest) > 0 {
		sending = comm.Isend(c, to, moveTag, rest)
	}
	return arrived, comm.WaitAll(receiving, sending)
}
