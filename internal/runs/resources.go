package runs

import (
	"context"
	"math"
	"os"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
)

// Resources are what a sort may use.
type Resources struct {
	Threads int
	Memory  int64
	Disk
	// Context ends the sort when it is done. It may be nil.
	Context context.Context
}

// A Disk is a place to spill to.
type Disk struct {
	TempDir string // if it is empty, the default is used
	Advice  string // follows an error in writing there
}

// Dir returns the folder to spill to. The default is not /tmp, since that is often memory.
func (d Disk) Dir() string {
	if d.TempDir != "" {
		return d.TempDir
	}
	const onDisk = "/var/tmp"
	if os.Getenv("TMPDIR") == "" && os.PathSeparator == '/' {
		if probe, err := atomicfile.NewScratch(onDisk); err == nil {
			probe.Close()
			return onDisk
		}
	}
	return os.TempDir()
}

const (
	// A batch of this weight stays in a thread's share of the last-level cache.
	cachedWeight = 8 << 20
	// Batches grow up to this weight, which keeps a block's size within 32 bits.
	maxWeight = 512 << 20
	// The kernels take a huge page of scratch on each thread.
	threadScratch = 2 << 20
	// So a thread needs this much memory. But two are worth it with far less, since their
	// batches are then too light for such scratch.
	threadMemory, pairMemory = 8 * threadScratch, 2 << 20
	// Memory is taken to be at least this, so that a batch has some rows.
	minMemory = 32 << 10

	// Batches double in weight after this many, so that a large memory holds few runs.
	runsOfAWeight = 128
	// A block is so small a part of a batch that a merge can hold one of each of about 900
	// runs. That is enough for 100 times the memory, even in very short rows.
	blocksInAWeight = 1024
	// A smaller block would be mostly header.
	minBlockSize = 128
	// A cursor holds what it has read and what is left of the time before, and decoding
	// may double both.
	cursorCopies = 4
	// Larger reads would gain little, and push the windows out of the cache.
	maxReadSize = 128 << 10
	// The cursor that leads a merge may hold enough for a good window by itself.
	maxLeadRoom = 512 << 10
	// A window is lighter than a batch, since the cursors are in cache too.
	cachedWindow = cachedWeight / 2
	// Each run gives a window this weight if it can, which pays for the search in that run.
	offerWeight = 8 << 10
	// At 16 bytes each, one mark for so many bytes of memory takes under 1% of it. Their number
	// grows with the logarithm of the data, so they are left a 32nd.
	memoryPerMark, marksShare = 2048, 32
)

// A division says how a sort uses its memory. An eighth is for the batches that are read,
// a quarter for merging, and the rest, but for marks and the kernels' scratch, for the runs that are kept in memory.
type division struct {
	threads int
	reading int
	merging int // half for the windows, and half for the cursors
	keeping int64
	marks   int64 // how many the runs should have
}

func divide(r Resources) division {
	memory := min(max(r.Memory, minMemory), math.MaxInt)
	d := division{reading: int(memory / 8), merging: int(memory / 4), marks: memory / memoryPerMark}
	affordable := max(memory/threadMemory, min(memory/pairMemory, 2))
	d.threads = int(max(min(int64(r.Threads), affordable), 1))
	scratch := min(int64(d.threads), memory/threadMemory) * threadScratch
	d.merging -= int(scratch / 2)
	d.keeping = memory - int64(d.reading+d.merging) - scratch - memory/marksShare
	return d
}

// batchWeight returns the weight of a batch, given the number of runs in memory.
func (d division) batchWeight(kept int) int {
	weight := cachedWeight
	for ; kept >= runsOfAWeight && weight < maxWeight; kept -= runsOfAWeight {
		weight *= 2
	}
	return min(weight, d.reading/workerCount(d.threads))
}

func (d division) blockSize() int { return max(d.batchWeight(0)/blocksInAWeight, minBlockSize) }

// windowWeight returns the weight of a window on some number of runs.
func (d division) windowWeight(runs int) int {
	return min(max(cachedWindow, runs*offerWeight), maxWeight, d.merging/2/workerCount(d.threads))
}

// readable returns the bytes that all cursors together may read at a time.
func (d division) readable() int { return d.merging / 2 / cursorCopies }

// ways returns how many long runs one merge can take.
func (d division) ways() int { return d.readable() / d.blockSize() }
