// Package runs sorts more rows than fit in cache, or in memory, on one rank or on many.
//
// Each thread takes a batch of the input, sorts it, and keeps it in memory as a run. When
// the memory is full, its runs are merged into one on disk. A merge cuts a window of keys
// out of all runs, and each thread sorts a window just as it did a batch. So the sorting
// kernels do all the comparing, in cache, and the threads share nothing but their turns.
package runs

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// A Sorter sorts the rows that Read gives it. It must be closed.
type Sorter struct {
	division
	order    Order
	limit    int64
	ctx      context.Context
	newBatch func() Batch

	runs         []run // in the order of the input
	kept         int   // how many of the last runs were read since memory was last emptied
	memory, disk *Log
	stored       atomic.Int64 // bytes, in all runs so far
	desks        []desk
	idle         []Batch // for cursors

	rows, bytes int64
	longest     int          // batch
	sorting     atomic.Int64 // nanoseconds, of all threads
}

// A desk is the memory that one worker reuses.
type desk struct {
	encoded []byte // of a batch
	window  Batch
	printed []byte // of the window
}

// New returns a Sorter. NewBatch must return an empty batch that can take all the rows that
// have been parsed so far.
func New(order Order, r Resources, newBatch func() Batch) *Sorter {
	s := &Sorter{division: divide(r), order: order, limit: order.Limit(), ctx: r.Context, newBatch: newBatch}
	if s.ctx == nil {
		s.ctx = context.Background()
	}
	s.memory, s.disk, s.desks = NewLog(r.Disk, s.keeping), NewLog(r.Disk, 0), make([]desk, workerCount(s.threads))
	return s
}

// Threads returns how many threads the memory can keep busy.
func (s *Sorter) Threads() int { return s.threads }

// BatchWeight returns the weight that the next batches should have.
func (s *Sorter) BatchWeight() int { return s.batchWeight(s.kept) }

// Read sorts some input into runs. It calls newFeed for each worker, and again after
// oversized rows. A later call adds the rows that follow.
func (s *Sorter) Read(newFeed func() Feed) error {
	var weight atomic.Int64
	weight.Store(int64(s.BatchWeight()))
	return InTurns(s.threads, func(worker int) Steps {
		feed, encoded := newFeed(), &s.desks[worker].encoded
		var rows, bytes int
		var isOversized bool
		return Steps{
			Take: func() (_ bool, err error) {
				if err = s.interruption(); err == nil {
					isOversized, err = feed.Cut(int(weight.Load()))
				}
				return isOversized, err
			},
			Work: func() error {
				batch, err := feed.Parse()
				if err != nil {
					return err
				}
				if isOversized {
					feed = newFeed()
				}
				rows, bytes = batch.Len(), batch.BodySize()
				s.sort(batch)
				s.encode(encoded, batch, int(min(int64(batch.Len()), s.limit)))
				return nil
			},
			Give: func() error {
				err := s.keep(*encoded)
				s.rows, s.bytes, s.longest = s.rows+int64(rows), s.bytes+int64(bytes), max(s.longest, rows)
				weight.Store(int64(s.BatchWeight()))
				if isOversized {
					*encoded = nil
				}
				return err
			},
		}
	})
}

// interruption returns the cause of a context that is done. It wraps that, which could be io.EOF.
func (s *Sorter) interruption() error {
	if cause := context.Cause(s.ctx); cause != nil {
		return fmt.Errorf("%w", cause)
	}
	return nil
}

func (s *Sorter) sort(batch Batch) {
	start := time.Now()
	batch.Sort()
	s.sorting.Add(int64(time.Since(start)))
}

// encode is a [Printer] of blocks.
func (s *Sorter) encode(buffer *[]byte, sorted Batch, n int) []byte {
	*buffer = appendBlocks((*buffer)[:0], sorted, n, s.blockSize())
	return *buffer
}

// keep makes a run of the blocks of the next batch.
func (s *Sorter) keep(blocks []byte) error {
	if len(blocks) == 0 {
		return nil
	}
	if s.memory.size+int64(len(blocks)) > s.memory.room || s.kept == s.ways() {
		if err := s.flush(); err != nil {
			return err
		}
	}
	r := run{log: s.disk, first: s.rows}
	if int64(len(blocks)) <= s.memory.room {
		r.log = s.memory
		s.kept++
	}
	err := s.extend(&r, blocks)
	s.runs = append(s.runs, r)
	return err
}

// extend spaces its marks ever further apart, so that their number hardly grows with the data.
func (s *Sorter) extend(r *run, blocks []byte) error {
	return r.extend(blocks, s.stored.Add(int64(len(blocks)))/s.marks)
}

// Rows returns how many rows have been read.
func (s *Sorter) Rows() int64 { return s.rows }

// BodySize returns that of the rows that Write gives, if the order keeps all.
func (s *Sorter) BodySize() int64 { return s.bytes }

// LongestBatch returns the most rows that were read at once.
func (s *Sorter) LongestBatch() int { return s.longest }

// Spilled returns how many bytes have been written to disk.
func (s *Sorter) Spilled() int64 { return s.memory.spilled + s.disk.spilled }

// Sorting returns the mean time that a thread has spent in the kernels.
func (s *Sorter) Sorting() time.Duration {
	return time.Duration(s.sorting.Load() / int64(s.threads))
}

// Close frees the memory and the disk space of the runs.
func (s *Sorter) Close() {
	s.memory.Close()
	s.disk.Close()
	s.runs, s.desks, s.idle = nil, nil, nil
}
