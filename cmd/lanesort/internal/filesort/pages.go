package filesort

import (
	"io"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/ranks"
)

// pageBytes is the greatest page size in use, that of arm64 and POWER.
const pageBytes = 64 << 10

// writePages writes the rank's pages of the draft, in which the rows have the given start.
// They end with the first bytes of the next ranks.
func (w *writer) writePages(draft *atomicfile.File, start int64, own share) error {
	length, err := own.measure()
	if err := w.agree(err); err != nil {
		return err
	}
	lengths := make([]int64, w.Size())
	if err := comm.Allgather(w.Comm, []int64{length}, lengths); err != nil {
		return err
	}
	shares := wholePages(lengths, start)
	if w.Rank() == root {
		// On NFS, a write past the end that its host knows of may zero what lies before it.
		w.err = draft.Truncate(start + ranks.Sum(lengths))
	} else {
		_, w.err = draft.Seek(start+ranks.Sum(shares[:w.Rank()]), io.SeekStart)
	}
	if err := w.settle(); err != nil {
		return err
	}

	borders := ranks.Reshare(w.Rank(), lengths, shares).Without(w.Rank())
	pages := &headKeeper{head: make([]byte, 0, borders.Leaving(w.Rank())), rest: w}
	if err := w.agree(own.write(pages)); err != nil {
		return err
	}
	last, err := ranks.Forward(ranks.Private(w.Comm), nil, borders, pages.head)
	if err != nil {
		return err
	}
	_, err = w.Write(last)
	return w.agree(err)
}

// A headKeeper fills the capacity of its head, and passes on the rest.
type headKeeper struct {
	head []byte
	rest io.Writer
}

func (h *headKeeper) Write(data []byte) (int, error) {
	kept := min(len(data), cap(h.head)-len(h.head))
	h.head = append(h.head, data[:kept]...)
	n, err := h.rest.Write(data[kept:])
	return kept + n, err
}

// wholePages moves the borders between the ranks' bytes up to those of the file's
// pages, and returns the new lengths. NFS writes pages back whole, so two hosts
// that wrote to one would undo each other.
func wholePages(lengths []int64, headingBytes int64) []int64 {
	shares, total := make([]int64, len(lengths)), ranks.Sum(lengths)
	var held, shared int64 // by the ranks so far
	for rank, length := range lengths {
		held += length
		pages := (headingBytes + held + pageBytes - 1) / pageBytes
		end := min(pages*pageBytes-headingBytes, total)
		shares[rank], shared = end-shared, end
	}
	return shares
}
