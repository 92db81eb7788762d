// Package runs sorts more rows than fit in cache, or in memory.
//
// Each thread takes a batch of the input, sorts it, and stores it as a run: in memory
// while that lasts, and then on disk. The merge cuts a window of keys out of all runs,
// and each thread sorts a window just as it did a batch. So the sorting kernels do all
// the comparing, in cache, and the threads share nothing but their turns.
package runs

import (
	"math"
	"sync/atomic"
	"time"
)

// An Order says which rows come out, and how.
type Order struct {
	Descending bool
	Unique     bool // only the first of the rows whose keys tie
	Positions  bool // each row's position among all, instead of the row
	Counts     bool // with Unique, each row has the count of those that it ties with
	Top        int64
	HasTop     bool // only the first Top rows
}

// Limit returns the most rows that come out.
func (o Order) Limit() int64 {
	if o.HasTop {
		return o.Top
	}
	return math.MaxInt64
}

// HasPayload reports whether rows carry a [Payload].
func (o Order) HasPayload() bool { return o.Positions || o.Counts }

// A Batch holds rows and their keys, and knows their Order.
//
// The weight of some rows is the bytes of memory that it takes to sort them.
type Batch interface {
	Len() int
	Reset()
	// Append appends a range of the rows of a batch, on which Sort has not been called.
	Append(from Batch, start, end int)
	// Payload returns that of the rows, in the order in which they are stored.
	Payload() Payload
	// Reach returns the end of the rows from start on that have about some weight. They
	// are at least one. Sort must not have been called.
	Reach(start, weight int) (end int)
	// Compare compares the key of row i with that of row j of a batch.
	Compare(i int, other Batch, j int) int

	// Sort sorts stably. It drops repeats if they are not wanted, and may drop the rows
	// past the limit.
	Sort()
	// Encode appends to a block the sorted rows from start on that have about some
	// weight, but none from limit on. It returns where they end.
	Encode(block []byte, start, limit, weight int) ([]byte, int)
	// Decode appends the rows of a block.
	Decode(block []byte)
}

// Resources are what a sort may use.
type Resources struct {
	Threads int
	Memory  int64
	TempDir string
}

const (
	// A batch of this weight stays in a thread's share of the last-level cache.
	cachedWeight = 8 << 20
	// Batches grow up to this weight, which keeps their offsets within 32 bits.
	maxWeight = 512 << 20
	// A thread with less memory than this would spend its time on waiting for turns.
	minThreadMemory = 1 << 20
	// Memory is taken to be at least this, so that a batch has some rows.
	minMemory = 16 << 10

	// Batches double in weight after this many, so that huge inputs have few runs.
	runsOfAWeight = 128
	// A block is so small a part of the working memory that the merge can hold one of
	// each of many runs, but no larger than it takes to make a read worth its call.
	blocksInMemory = 256
	maxBlockWeight = 256 << 10
)

// A Sorter sorts the rows that Read gives it. It must be closed.
type Sorter struct {
	order    Order
	newBatch func() Batch
	threads  int
	working  int // bytes of memory for batches, beside the store's
	store    *Store
	runs     []run
	rows     int64
	longest  int          // batch
	sorting  atomic.Int64 // nanoseconds, of all threads
}

// A run is rows in order.
type run struct {
	blocks []Block
	first  int64 // is added to the positions of its rows
}

// New returns a Sorter whose batches come from newBatch.
func New(order Order, r Resources, newBatch func() Batch) *Sorter {
	memory := max(r.Memory, minMemory)
	// Most of a small memory goes to batches, for few runs; most of a large one to keeping them.
	working := min(max(memory/4, int64(r.Threads)*cachedWeight), memory-memory/8, math.MaxInt/2)
	return &Sorter{
		order:    order,
		newBatch: newBatch,
		threads:  max(min(r.Threads, int(working/minThreadMemory)), 1),
		working:  int(working),
		store:    NewStore(r.TempDir, memory-working),
	}
}

// A Feed is one thread's access to the input.
type Feed interface {
	// Cut takes the next rows, of about some weight, or returns io.EOF. Only one
	// thread's runs at a time.
	Cut(weight int) error
	// Parse returns those rows, whose positions start at 0. It may put them in the empty batch.
	Parse(empty Batch) (Batch, error)
}

// Read sorts the input into runs. It calls newFeed for each thread.
func (s *Sorter) Read(newFeed func() Feed) error {
	weight, batches := s.batchWeight(cachedWeight), 0
	return InTurns(s.threads, func() Steps {
		feed, spare := newFeed(), s.newBatch()
		var rows int
		var sorted run
		var buffer []byte
		return Steps{
			Take: func() error {
				batches++
				if batches%runsOfAWeight == 0 {
					weight = s.batchWeight(2 * weight)
				}
				return feed.Cut(weight)
			},
			Work: func() error {
				spare.Reset()
				batch, err := feed.Parse(spare)
				if err != nil {
					return err
				}
				rows = batch.Len()
				s.sort(batch)
				sorted.blocks, err = s.save(batch, &buffer)
				return err
			},
			Give: func() error {
				sorted.first = s.rows
				if len(sorted.blocks) > 0 {
					s.runs = append(s.runs, sorted)
				}
				s.rows, s.longest = s.rows+int64(rows), max(s.longest, rows)
				return nil
			},
		}
	})
}

func (s *Sorter) batchWeight(wanted int) int { return min(wanted, maxWeight, s.working/s.threads) }

func (s *Sorter) blockWeight() int { return min(s.working/blocksInMemory, maxBlockWeight) }

func (s *Sorter) sort(batch Batch) {
	start := time.Now()
	batch.Sort()
	s.sorting.Add(int64(time.Since(start)))
}

// save stores those rows of a sorted batch that can be among the results.
func (s *Sorter) save(batch Batch, buffer *[]byte) (blocks []Block, err error) {
	limit := int(min(int64(batch.Len()), s.order.Limit()))
	for at := 0; at < limit; {
		*buffer, at = batch.Encode((*buffer)[:0], at, limit, s.blockWeight())
		b, err := s.store.Put(*buffer)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

// Rows returns how many rows have been read.
func (s *Sorter) Rows() int64 { return s.rows }

// LongestBatch returns the most rows that were read at once.
func (s *Sorter) LongestBatch() int { return s.longest }

// Spilled returns how many bytes have been written to disk.
func (s *Sorter) Spilled() int64 { return s.store.spilled }

// Sorting returns the mean time that a thread has spent in the kernels.
func (s *Sorter) Sorting() time.Duration {
	return time.Duration(s.sorting.Load() / int64(s.threads))
}

// Close frees the disk space of the runs.
func (s *Sorter) Close() { s.store.Close() }
