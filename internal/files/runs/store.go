package runs

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// maxSlab is many huge pages, so that little of a slab is on small ones.
const maxSlab = 32 << 20

// A Store keeps blocks in memory while it has room, and then in one file, so that no
// number of runs can exhaust the descriptors.
type Store struct {
	dir string

	mu      sync.Mutex
	room    int64  // the bytes that slabs may still take
	slab    []byte // what is free of the last one
	inSlabs int64
	spill   *spill
	spilled int64
	longest int // block
}

// NewStore returns a store that takes up to some bytes of memory, and then a file in a
// folder. It must be closed.
func NewStore(dir string, room int64) *Store { return &Store{dir: dir, room: room} }

// Close frees the disk space of the blocks.
func (s *Store) Close() { s.detach().close() }

// A spill is a file that has no name, and so cannot outlive the process.
type spill struct {
	*os.File
	size int64
}

// A Block is some bytes in a store.
type Block struct {
	data []byte // if it is in memory

	spill  *spill
	offset int64
	size   int
}

// Put stores a copy of data. Calls may overlap.
func (s *Store) Put(data []byte) (Block, error) {
	b, err := s.reserve(len(data))
	if err == nil && b.spill != nil {
		_, err = b.spill.WriteAt(data, b.offset)
	}
	if err != nil {
		return Block{}, fmt.Errorf("spilling to %q: %w: give another --temp-dir, or more --memory", s.dir, stream.Cause(err))
	}
	copy(b.data, data)
	return b, nil
}

func (s *Store) reserve(size int) (Block, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.longest = max(s.longest, size)
	if size > len(s.slab) && int64(size) <= s.room {
		// Slabs double, so that a small input takes little.
		slab := max(min(s.inSlabs, maxSlab, s.room), int64(size))
		s.slab, s.room, s.inSlabs = scratch.Make[byte](int(slab)), s.room-slab, s.inSlabs+slab
	}
	if size <= len(s.slab) {
		b := Block{data: s.slab[:size]}
		s.slab = s.slab[size:]
		return b, nil
	}
	if s.spill == nil {
		file, err := atomicfile.NewScratch(s.dir)
		if err != nil {
			return Block{}, err
		}
		s.spill = &spill{File: file}
	}
	b := Block{spill: s.spill, offset: s.spill.size, size: size}
	s.spill.size += int64(size)
	s.spilled += int64(size)
	return b, nil
}

// Get returns the bytes of a block, which may be in the buffer.
func (s *Store) Get(b Block, buffer *[]byte) ([]byte, error) {
	if b.spill == nil {
		return b.data, nil
	}
	*buffer = slices.Grow((*buffer)[:0], b.size)[:b.size]
	if _, err := b.spill.ReadAt(*buffer, b.offset); err != nil {
		return nil, fmt.Errorf("reading what was spilled to %q: %v", s.dir, stream.Cause(err)) //nolint:errorlint // io.EOF would pass for the end of the rows
	}
	return *buffer, nil
}

// detach returns the file, or nil. Later blocks go to a new one.
func (s *Store) detach() *spill {
	old := s.spill
	s.spill = nil
	return old
}

func (s *spill) close() {
	if s != nil {
		s.Close()
	}
}
