package filesort

import (
	"errors"
	"io"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/runs"
)

// keyCopies is the memory that plain numbers take to sort, as a multiple of their own: a
// distributed sort holds over two shares, and some is left for their text.
const keyCopies = 4

// loadNumbers is collective. It parses plain numbers for a distributed sort in memory, as far
// as they fit, and reports whether all of every rank did. For any other job it loads nothing.
func loadNumbers(r *rank, in *inputs, sorter *runs.Sorter) (loaded []runs.Batch, isAll bool, err error) {
	if !in.table.IsNumbers() || r.Size() == 1 && !r.Counting {
		return nil, false, nil
	}
	room, weight := in.memory()/keyCopies, sorter.BatchWeight()
	var held int64
	if in.file != nil && len(r.In) == 1 {
		if rows, _ := in.source.Left(); rows > 0 {
			keySize := in.table.NewBatch().(*keyfile.Keys).Type.Size()
			held, weight = r.heldBy(rows, rows*int64(keySize)), math.MaxInt // one batch needs no joining
		}
	}
	if fits, err := r.allFit(held, room); !fits || err != nil {
		return nil, false, err
	}

	var total atomic.Int64
	err = runs.InTurns(sorter.Threads(), func(int) runs.Steps {
		f := &feed{inputs: in}
		return runs.Steps{
			Take: func() (bool, error) {
				if total.Load() > room {
					return false, io.EOF
				}
				return f.Cut(weight)
			},
			Work: func() error {
				f.batch = nil // the last one is kept
				_, err := f.Parse()
				return err
			},
			Give: func() error {
				total.Add(r.heldBy(int64(f.batch.Len()), int64(f.batch.Size())))
				loaded = append(loaded, f.batch)
				return nil
			},
		}
	})
	if err := r.agreeOnLoad(err); err != nil {
		return nil, false, err
	}
	isAll, err = r.allFit(total.Load(), room)
	return loaded, isAll, err
}

// heldBy returns the memory of some keys and their payload.
func (r *rank) heldBy(rows, keyBytes int64) int64 {
	if r.HasPayload() {
		return keyBytes + rows*positionBytes
	}
	return keyBytes
}

// allFit is collective. It reports whether every rank has the room for what it holds, and for
// an even share of what all do.
func (r *rank) allFit(held, room int64) (bool, error) {
	type load struct{ held, room int64 }
	loads := make([]load, r.Size())
	err := comm.Allgather(r.Comm, []load{{held, room}}, loads)
	var total int64
	for _, l := range loads {
		total += l.held
	}
	return !slices.ContainsFunc(loads, func(l load) bool { return max(l.held, total/int64(r.Size())) > l.room }), err
}

// join returns some batches as one, of the type of an empty one.
func join(all *keyfile.Keys, batches []runs.Batch, order runs.Order) *keyfile.Keys {
	if len(batches) == 1 && batches[0].(*keyfile.Keys).Type == all.Type {
		return batches[0].(*keyfile.Keys)
	}
	rows := 0
	for _, batch := range batches {
		rows += batch.Len()
	}
	all.Grow(rows)
	for i, batch := range batches {
		batch.Payload().Shift(order, 0, int64(all.Len()))
		all.Append(batch, 0, batch.Len())
		batches[i] = nil
	}
	return all
}

// sortNumbers is collective. It sorts the ranks' keys in memory, and writes them.
func sortNumbers(r *rank, in *inputs, keys *keyfile.Keys) error {
	t := in.table
	if err := r.checkAlgorithm(keys); err != nil {
		return err
	}
	counts, err := ranks.Counts(r.Comm, keys.Len())
	if err != nil {
		return err
	}
	keys.Payload().Shift(r.Order, 0, ranks.Sum(counts[:r.Rank()]))
	r.report.Rows = ranks.Sum(counts)
	r.report.Kernel = keys.Kernel(int(r.report.Rows / int64(r.Size())))
	if r.Counting && !r.HasPayload() {
		r.report.Kernel = "counting"
	}

	r.Progress.Set("sorting", 0, 0)
	start, from := time.Now(), 0
	err = numberSorts[keys.Type](r, keys)
	if refused, everywhere := errors.AsType[*comm.RankError](err); everywhere {
		return Failure{refused.Err}
	}
	if err == nil && r.Unique {
		from, err = joinBorders(r, keys, t.NewBatch().(*keyfile.Keys))
	}
	if err != nil {
		return err
	}
	r.report.Sorting = time.Since(start)
	own, all, err := r.shareOfTop(int64(keys.Len() - from))
	if err != nil {
		return err
	}
	r.report.Written = all
	return writeNumbers(r, in, keys, from, from+int(own))
}

// writeNumbers is collective. It writes a range of each rank's sorted keys.
func writeNumbers(r *rank, in *inputs, keys *keyfile.Keys, from, to int) error {
	const printedAtOnce = 1 << 15 // keys, whose text stays in cache
	write := func(w io.Writer) (err error) {
		var buffer []byte
		for at := from; at < to && err == nil; at += printedAtOnce {
			r.Progress.Set("writing", int64(at-from), int64(to-from))
			_, err = w.Write(in.table.Print(r.OutFormat, &buffer, keys, at, min(at+printedAtOnce, to)))
		}
		return err
	}
	// Only printing tells the size of text, which is then kept so as not to be printed twice.
	text := runs.NewLog(r.Disk, in.memory()/keyCopies)
	defer text.Close()
	return writeOutput(r, in.table, r.report.Written, share{
		measure: func() (int64, error) {
			if size, isKnown := in.table.PrintedSize(r.OutFormat, int64(to-from), 0); isKnown {
				return size, nil
			}
			err := write(text)
			return text.Size(), err
		},
		write: func(w io.Writer) error {
			if text.Size() > 0 {
				return text.CopyTo(w)
			}
			return write(w)
		},
	})
}

// joinBorders finds the ties between sorted shares that have no repeats. The first rank
// that has a key gets its whole count. It returns 1 if the share's first row is a repeat.
func joinBorders(r *rank, share, spare *keyfile.Keys) (repeats int, err error) {
	var own struct{ First, Last []byte }
	last := share.Len() - 1
	if last >= 0 {
		own.First, _ = share.Encode(nil, 0, 1, 0)
		own.Last, _ = share.Encode(nil, last, last+1, 0)
	}
	borders, err := gobs.FromAll(r.Comm, own)
	ties := func(row int, block []byte) bool {
		spare.Reset()
		spare.Decode(block, 1)
		return share.Compare(row, spare, 0) == 0
	}
	for rank, border := range borders {
		switch {
		case last < 0 || border.First == nil:
		case rank < r.Rank() && ties(0, border.Last):
			repeats = 1
		case rank > r.Rank() && r.Counts && ties(last, border.First):
			*share.LastCount() += spare.Payload()[0]
		}
	}
	return repeats, err
}
