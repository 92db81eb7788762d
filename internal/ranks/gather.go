package ranks

import (
	"cmp"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// GatherBlocks returns all ranks' blocks, whatever their lengths, in memory that f
// lends. Each is aligned for any type. It takes half the rounds of an Allgatherv, since
// the lengths travel with the blocks.
//
// It is Bruck's algorithm. A rank holds the blocks from its own onwards, wrapping round,
// and doubles their number in each round.
func GatherBlocks(c *comm.Comm, f *scratch.Frame, block []byte) ([][]byte, error) {
	me, size := c.Rank(), c.Size()
	// Each block follows a word with its length. Others' are likely to be about as long.
	framed := func(length int) int { return 1 + (length+7)/8 }
	const maxGuess = 1 << 17
	own := framed(len(block))
	held := scratch.Numbers[uint64](f, max(own, min(2*own*size, maxGuess)))[:own]
	held[own-1], held[0] = 0, uint64(len(block))
	copy(raw.Slice[byte](held[1:]), block)

	for have := 1; have < size; have *= 2 {
		end := 0
		for range min(have, size-have) {
			end += framed(int(held[end]))
		}
		sending := comm.IsendSized(c, (me-have+size)%size, moveTag, held[:end])
		arrived, _, err := comm.RecvSized(c, (me+have)%size, moveTag, held[len(held):])
		if err := cmp.Or(err, sending.Wait()); err != nil {
			return nil, err
		}
		held = append(held, arrived...)
	}

	blocks := make([][]byte, size)
	for i := range blocks {
		length := int(held[0])
		blocks[(me+i)%size], held = raw.Slice[byte](held[1:])[:length:length], held[framed(length):]
	}
	return blocks, nil
}
