package runs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sort"
	"sync"

	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/machine/scratch"
)

// maxSlab is many huge pages, so that little of a slab is on small ones.
const maxSlab = 32 << 20

// A Log is bytes that are only appended to. The first are in memory while it has room, and
// the rest in a file that has no name, and so cannot outlive the process. It must be closed.
//
// One goroutine may append while others read what was there before.
type Log struct {
	disk Disk
	room int64
	size int64

	growing sync.Mutex // is held to append to slabs, and to read it beside the goroutine that does
	slabs   slabs
	file    *os.File // has each byte at its offset in the log
	spilled int64
}

// Slabs hold the first bytes of a log, end to end.
type slabs []slab

// at returns the slab that has an offset, or else their number.
func (all slabs) at(offset int64) int {
	return sort.Search(len(all), func(i int) bool { return offset < all[i].end() })
}

type slab struct {
	start int64
	data  []byte
}

func (s slab) end() int64 { return s.start + int64(len(s.data)) }

// NewLog returns a log that takes up to some bytes of memory.
func NewLog(disk Disk, room int64) *Log { return &Log{disk: disk, room: room} }

// Size returns the number of bytes in the log.
func (l *Log) Size() int64 { return l.size }

// Write appends a copy of data.
func (l *Log) Write(data []byte) (int, error) {
	rest := data
	for len(rest) > 0 && l.size < l.room {
		s := l.slabWithRoom(len(rest))
		n := copy(s.data[l.size-s.start:], rest)
		rest, l.size = rest[n:], l.size+int64(n)
	}
	if err := l.spill(rest, l.size); err != nil {
		return 0, err
	}
	l.size += int64(len(rest))
	return len(data), nil
}

func (l *Log) slabWithRoom(wanted int) slab {
	i := l.slabs.at(l.size)
	if i == len(l.slabs) { // Slabs double, so that a small input takes little.
		size := min(max(l.size, int64(wanted)), maxSlab, l.room-l.size)
		fresh := slab{l.size, scratch.Make[byte](int(size))}
		l.growing.Lock()
		l.slabs = append(l.slabs, fresh)
		l.growing.Unlock()
	}
	return l.slabs[i]
}

// slabsFrom returns the slab that has an offset, and those after it.
func (l *Log) slabsFrom(offset int64) slabs {
	l.growing.Lock()
	defer l.growing.Unlock()
	return l.slabs[l.slabs.at(offset):]
}

func (l *Log) spill(data []byte, offset int64) (err error) {
	if len(data) == 0 {
		return nil
	}
	if l.file == nil {
		l.disk.TempDir = l.disk.Dir()
		l.file, err = atomicfile.NewScratch(l.disk.TempDir)
	}
	if err == nil {
		_, err = l.file.WriteAt(data, offset)
	}
	if err != nil {
		return fmt.Errorf("spilling to %q: %w%s", l.disk.TempDir, atomicfile.Cause(err), l.disk.Advice)
	}
	l.spilled += int64(len(data))
	return nil
}

// Reader returns a reader of the bytes that the log has now.
func (l *Log) Reader() io.Reader { return io.NewSectionReader(l, 0, l.size) }

// CopyTo writes all the bytes of the log.
func (l *Log) CopyTo(w io.Writer) (err error) {
	const step = 1 << 20 // pays for a call, and stays in cache
	var buffer, data []byte
	for at := int64(0); at < l.size && err == nil; at += step {
		if data, err = l.view(at, int(min(step, l.size-at)), &buffer); err == nil {
			_, err = w.Write(data)
		}
	}
	return err
}

// ReadAt fills p, which must lie within the log.
func (l *Log) ReadAt(p []byte, offset int64) (int, error) {
	rest := p
	for _, s := range l.slabsFrom(offset) {
		n := copy(rest, s.data[offset-s.start:])
		if n == len(rest) {
			return len(p), nil
		}
		rest, offset = rest[n:], offset+int64(n)
	}
	if _, err := l.file.ReadAt(rest, offset); errors.Is(err, io.EOF) {
		return 0, l.explain(errDamaged)
	} else if err != nil {
		return 0, l.explain(err)
	}
	return len(p), nil
}

// view returns some bytes of the log. They may be in the buffer.
func (l *Log) view(offset int64, size int, buffer *[]byte) ([]byte, error) {
	if s := l.slabsFrom(offset); len(s) > 0 && offset+int64(size) <= s[0].end() {
		return s[0].data[offset-s[0].start:][:size], nil
	}
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	_, err := l.ReadAt(*buffer, offset)
	return *buffer, err
}

var errDamaged = errors.New("it is damaged")

func (l *Log) explain(err error) error {
	return fmt.Errorf("reading what was spilled to %q: %w", l.disk.TempDir, atomicfile.Cause(err))
}

// evict moves what is in memory to the file, and keeps no more in memory.
func (l *Log) evict() error {
	for _, s := range l.slabs {
		if err := l.spill(s.data[:max(min(l.size, s.end())-s.start, 0)], s.start); err != nil {
			return err
		}
	}
	l.slabs, l.room = nil, 0
	return nil
}

// Close frees the memory and the disk space of the log.
func (l *Log) Close() {
	if l.file != nil {
		l.file.Close()
	}
	l.slabs, l.file = nil, nil
}
