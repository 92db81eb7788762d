package ranks_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
)

// piece returns what one rank has for another: nothing, a little, or about the most that is relayed.
func piece(seed uint64, from, to int) []int16 {
	r := rand.New(rand.NewPCG(seed, uint64(100*from+to)))
	values := make([]int16, []int{0, 1, 3, 127, 128, 128, 129, 700}[r.IntN(8)])
	for i := range values {
		values[i] = int16(r.Int())
	}
	return values
}

func columnOf(size int, piece func(rank int) []int16) (col ranks.Column[int16]) {
	for rank := range size {
		col.Data, col.Counts = append(col.Data, piece(rank)...), append(col.Counts, len(piece(rank)))
	}
	return col
}

// deliverAndReply delivers many columns, whose notes overflow one message, and sends one back.
func deliverAndReply(c *comm.Comm, seed uint64, columns int) error {
	c = ranks.Private(c)
	var out, want []ranks.Column[int16]
	for i := range uint64(columns) {
		out = append(out, columnOf(c.Size(), func(rank int) []int16 { return piece(seed+i, c.Rank(), rank) }))
		want = append(want, columnOf(c.Size(), func(rank int) []int16 { return piece(seed+i, rank, c.Rank()) }))
	}
	in, err := ranks.Deliver(c, nil, out...)
	if err != nil {
		return err
	}
	back := ranks.Column[int16]{Data: make([]int16, len(out[0].Data)), Counts: out[0].Counts}
	if err := ranks.Reply(c, in[0], back); err != nil {
		return err
	}
	equal := func(a, b ranks.Column[int16]) bool {
		return slices.Equal(a.Data, b.Data) && slices.Equal(a.Counts, b.Counts)
	}
	if !slices.EqualFunc(in, want, equal) || !equal(back, out[0]) {
		return fmt.Errorf("the columns of seed %d arrived changed", seed)
	}
	return nil
}

// gatherBlocks gathers blocks of odd lengths.
func gatherBlocks(c *comm.Comm) error {
	block := func(rank int) []byte { return slices.Repeat([]byte{byte(rank)}, rank*rank%5*37) }
	blocks, err := ranks.GatherBlocks(ranks.Private(c), new(scratch.Frame), block(c.Rank()))
	for rank := 0; rank < c.Size() && err == nil; rank++ {
		if !slices.Equal(blocks[rank], block(rank)) {
			return fmt.Errorf("block %d is %v", rank, blocks[rank])
		}
	}
	return err
}

func TestAnyNumberOfRanks(t *testing.T) {
	for seed := range uint64(39) {
		err := faulttest.RunOnAny(1+int(seed%13), seed, func(c *comm.Comm) error {
			if err := gatherBlocks(c); err != nil {
				return err
			}
			return deliverAndReply(c, seed, 1+int(seed%3))
		})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestFaults(t *testing.T) {
	faulttest.Check(t, 3, func(c *comm.Comm) error { return deliverAndReply(c, 1, 16) })
	faulttest.Check(t, 3, gatherBlocks)
}
