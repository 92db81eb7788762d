package ranks

import (
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// A Column is an array that is cut into a piece for each rank, or from each rank.
type Column[T any] struct {
	Data   []T
	Counts []int // by rank
}

// pieces returns the piece of each rank.
func (col Column[T]) pieces() [][]T {
	pieces, rest := make([][]T, len(col.Counts)), col.Data
	for rank, count := range col.Counts {
		pieces[rank], rest = rest[:count], rest[count:]
	}
	return pieces
}

// shortBytes is the most that costs less to relay than a message of its own does.
const shortBytes = 256

func isShort[T any](piece []T) bool { return raw.Extent(piece) <= shortBytes }

// Deliver sends each rank its piece of each column, and returns the columns that arrive,
// in memory that f lends. It is collective. The counts are relayed, and short pieces with
// them, so a rank sends about log p messages, and one more for each long piece.
func Deliver[T any](c *comm.Comm, f *scratch.Frame, out ...Column[T]) ([]Column[T], error) {
	var notes []uint64
	in := make([]Column[T], len(out))
	for i, col := range out {
		for rank, piece := range col.pieces() {
			notes = appendNote(notes, c.Rank(), rank, i, piece)
		}
		in[i].Counts = make([]int, c.Size())
	}
	notes, err := relay(c, notes)
	if err != nil {
		return nil, err
	}
	for n := range eachNote(notes) {
		in[n[noteColumn]].Counts[n[noteFrom]] = int(n[noteCount])
	}
	for i := range in {
		in[i].Data = scratch.Borrow[T](f, Sum(in[i].Counts))
	}
	return in, complete(c, notes, out, in)
}

// Reply is [Deliver] into a column whose counts are known, such as one for the answers to
// a column that was delivered.
func Reply[T any](c *comm.Comm, out, in Column[T]) error {
	var notes []uint64
	for rank, piece := range out.pieces() {
		if isShort(piece) {
			notes = appendNote(notes, c.Rank(), rank, 0, piece)
		}
	}
	notes, err := relay(c, notes)
	if err != nil {
		return err
	}
	return complete(c, notes, []Column[T]{out}, []Column[T]{in})
}

// appendNote appends the note of a piece, unless that is empty.
func appendNote[T any](notes []uint64, from, to, column int, piece []T) []uint64 {
	if len(piece) == 0 {
		return notes
	}
	var payload []byte
	if isShort(piece) {
		payload = raw.Bytes(piece)
	}
	n := make(note, noteHeader+(len(payload)+7)/8)
	n[noteTo], n[noteFrom], n[noteColumn] = uint64(to), uint64(from), uint64(column)
	n[noteCount], n[noteLength] = uint64(len(piece)), uint64(len(n))
	copy(raw.Slice[byte](n[noteHeader:]), payload)
	return append(notes, n...)
}

// complete fills in: its short pieces from the notes, and its long ones from their senders.
func complete[T any](c *comm.Comm, notes []uint64, out, in []Column[T]) error {
	var requests []comm.Request
	start := func(pieces [][]T, op func(*comm.Comm, int, int, []T) comm.Request) {
		for rank, piece := range pieces {
			if rank != c.Rank() && !isShort(piece) {
				requests = append(requests, op(c, rank, moveTag, piece))
			}
		}
	}
	from, to := make([][][]T, len(out)), make([][][]T, len(in))
	for i := range in {
		from[i], to[i] = out[i].pieces(), in[i].pieces()
		start(to[i], comm.Irecv)
		start(from[i], comm.Isend)
	}
	for i := range in {
		raw.Move(to[i][c.Rank()], from[i][c.Rank()])
	}
	for n := range eachNote(notes) {
		copy(raw.Bytes(to[n[noteColumn]][n[noteFrom]]), raw.Slice[byte](n[noteHeader:]))
	}
	return comm.WaitAll(requests...)
}
