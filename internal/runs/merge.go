package runs

import (
	"io"
	"slices"
)

// A Printer turns the first n rows of a sorted batch into bytes. It may use the buffer,
// and is called from several threads.
type Printer func(buffer *[]byte, sorted Batch, n int) []byte

// A Writer takes the first n rows of a sorted batch, and what was printed of them. It is
// called in the order of the rows, by the goroutine that began the merge. It may return
// io.EOF to end that.
type Writer func(printed []byte, sorted Batch, n int) error

// PrintNothing is the Printer for a Writer that needs none.
func PrintNothing(*[]byte, Batch, int) []byte { return nil }

// Write merges the runs. It may be called again.
func (s *Sorter) Write(printer Printer, write Writer) error {
	if err := s.reduce(); err != nil {
		return err
	}
	return s.merge(cursorsOn(s.runs), printer, write)
}

// Count returns the number of rows that Write gives. With Unique, that takes a merge.
func (s *Sorter) Count() (count int64, err error) {
	if !s.order.Unique {
		for _, r := range s.runs {
			count += r.rows
		}
		return min(count, s.limit), nil
	}
	err = s.Write(PrintNothing, func(_ []byte, _ Batch, n int) error {
		count += int64(n)
		return nil
	})
	return count, err
}

// Truncate has Write give at most n rows.
func (s *Sorter) Truncate(n int64) { s.limit = min(s.limit, n) }

// flush empties the memory, by merging its runs into one on disk.
func (s *Sorter) flush() error {
	if s.kept == 0 {
		return nil
	}
	err := s.join(len(s.runs)-s.kept, len(s.runs))
	s.kept, s.memory.size = 0, 0
	return err
}

// join merges a range of the runs into one on disk.
func (s *Sorter) join(from, to int) error {
	joined, err := s.mergeToDisk(cursorsOn(s.runs[from:to]))
	s.runs = slices.Replace(s.runs, from, to, joined)
	return err
}

func (s *Sorter) mergeToDisk(cursors []*cursor) (run, error) {
	r := run{log: s.disk}
	err := s.merge(cursors, s.encode, func(blocks []byte, _ Batch, _ int) error { return s.extend(&r, blocks) })
	return r, err
}

// makeRoom moves all runs to disk, and gives their memory to the merges.
func (s *Sorter) makeRoom() error {
	if err := s.flush(); err != nil {
		return err
	}
	s.merging += int(s.memory.room)
	return s.memory.evict()
}

// reduce makes the runs so few that one merge can take them all.
func (s *Sorter) reduce() error {
	var firstBlocks int64
	for _, r := range s.runs {
		firstBlocks += min(r.end-r.start, int64(s.blockSize()))
	}
	// With a few more runs than this on disk, the reads would be too short.
	const roomyWays = 32
	if firstBlocks <= int64(s.readable()) && (s.disk.size == 0 || len(s.runs)-s.kept <= roomyWays) {
		return nil
	}
	if err := s.makeRoom(); err != nil {
		return err
	}
	for at := 0; len(s.runs) > s.ways(); at++ {
		group := min(len(s.runs)-s.ways()+1, s.ways())
		if at+group > len(s.runs) {
			at = 0
		}
		if err := s.join(at, at+group); err != nil {
			return err
		}
	}
	return nil
}

// merge passes the rows of some cursors through each thread's window.
func (s *Sorter) merge(cursors []*cursor, printer Printer, write Writer) error {
	if len(cursors) == 0 || s.limit == 0 {
		return s.interruption()
	}
	m, left := s.newMerger(cursors), s.limit
	defer m.close()
	return InTurns(s.threads, func(worker int) Steps {
		d := &s.desks[worker]
		var printed []byte
		var isOversized bool
		return Steps{
			Take: func() (_ bool, err error) {
				if err = s.interruption(); err == nil {
					d.window = m.kind.Renew(d.window)
					isOversized, err = m.fill(d.window)
				}
				return isOversized, err
			},
			Work: func() error {
				s.sort(d.window)
				printed = printer(&d.printed, d.window, d.window.Len())
				return nil
			},
			Give: func() error {
				n := int(min(int64(d.window.Len()), left))
				if n < d.window.Len() {
					printed = printer(&d.printed, d.window, n)
				}
				err := write(printed, d.window, n)
				if isOversized {
					d.window, d.printed, printed = nil, nil, nil
				}
				if left -= int64(n); left == 0 && err == nil {
					return io.EOF
				}
				return err
			},
		}
	})
}
