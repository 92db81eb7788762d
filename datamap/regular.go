package datamap

import (
	"fmt"
	"hash/crc64"
	"sort"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/schedule"
)

// blocks gives each rank one range of indices.
type blocks struct {
	starts []int64 // of each rank's, and then the total
	rank   int
}

// String has a checksum, since the list of lengths grows with the ranks.
func (b blocks) String() string {
	return fmt.Sprintf("in one block a rank (checksum %016x)", crc64.Checksum(raw.Bytes(b.starts), crc64.MakeTable(crc64.ECMA)))
}

func (b blocks) global(local int) int64 { return b.starts[b.rank] + int64(local) }

func (b blocks) local(global int64) (int, bool) {
	return int(global - b.starts[b.rank]), b.starts[b.rank] <= global && global < b.starts[b.rank+1]
}

func (b blocks) locate(f *scratch.Frame, globals []int64) ([]schedule.Source, error) {
	sources, rank := scratch.Borrow[schedule.Source](f, len(globals)), 0
	for i, global := range globals {
		if global < b.starts[rank] || global >= b.starts[rank+1] {
			rank = sort.Search(len(b.starts), func(r int) bool { return b.starts[r] > global }) - 1
		}
		sources[i] = schedule.Source{Rank: rank, Position: int(global - b.starts[rank])}
	}
	return sources, nil
}

// cyclic deals blocks to the ranks in turn.
type cyclic struct{ block, ranks, rank int64 }

func (c cyclic) String() string { return fmt.Sprintf("dealt in turn, %d at a time", c.block) }

func (c cyclic) global(local int) int64 {
	return (int64(local)/c.block*c.ranks+c.rank)*c.block + int64(local)%c.block
}

func (c cyclic) source(global int64) schedule.Source {
	block := global / c.block
	return schedule.Source{Rank: int(block % c.ranks), Position: int(block/c.ranks*c.block + global%c.block)}
}

func (c cyclic) local(global int64) (int, bool) {
	source := c.source(global)
	return source.Position, int64(source.Rank) == c.rank
}

func (c cyclic) locate(f *scratch.Frame, globals []int64) ([]schedule.Source, error) {
	sources := scratch.Borrow[schedule.Source](f, len(globals))
	for i, global := range globals {
		sources[i] = c.source(global)
	}
	return sources, nil
}
