package filesort

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/ranks"
)

const (
	bytesTag   = 0
	blockBytes = 2 << 20 // in one write or message: enough to pay for the call, and little for the root to hold
)

// A writer puts the bytes of all ranks, end to end, in the output. It keeps the first
// error of its file for the ranks to agree on, and goes on communicating. Its other
// methods return only errors that all ranks have, and those of communication.
type writer struct {
	*rank
	heading []byte // only the root's counts
	encoder transform.Transformer

	file    io.WriteCloser // nil on a rank that sends its bytes to the root
	lengths []int64        // of every rank's bytes
	err     error

	done, total int64 // bytes that this rank has written, and has to
}

// settle makes the error of any rank's file that of all.
func (w *writer) settle() error { return w.agree(outfile.Explain(w.Out, w.err)) }

func (w *writer) write(data []byte) (err error) {
	if w.lengths, err = ranks.Counts(w.Comm, len(data)); err != nil {
		return err
	}
	var out *outfile.File
	var draft *atomicfile.File // if the other ranks can write to it
	if w.Rank() == root {
		if out, w.err = outfile.Create(w.Out, w.encoder); w.err == nil {
			defer out.Discard()
			w.file, draft = out, out.Plain()
			w.append(w.heading)
		}
		if draft != nil {
			// On NFS, a write past the end that its host knows of may zero what lies before it.
			w.err = cmp.Or(w.err, draft.Truncate(int64(len(w.heading))+ranks.Sum(w.lengths)))
		}
	}
	joined, start, err := w.join(draft)
	if joined != nil {
		defer joined.Discard()
		w.file = joined
	}
	if err != nil {
		return err
	}
	if start == throughRoot {
		err = w.writeThroughRoot(data)
	} else {
		err = w.writeShare(joined, start, data)
	}
	if err != nil {
		return err
	}
	if w.file != nil {
		w.Progress.Set("flushing", 0, 0)
		w.err = cmp.Or(w.err, w.file.Close())
	}
	if err := w.settle(); err != nil {
		return err
	}
	if w.Rank() == root {
		w.err = out.Commit()
	}
	return w.settle()
}

// An offer tells the other ranks how to write to the root's draft.
type offer struct {
	atomicfile.Invitation
	Start int64 // where the heading ends, or throughRoot
}

// throughRoot is the start of an output that only the root can write to.
const throughRoot = -1

// join has the other ranks open the root's draft, if there is one, and returns the start
// of their bytes. The draft gets a name only if some rank cannot reach it without.
func (w *writer) join(draft *atomicfile.File) (joined *atomicfile.File, start int64, err error) {
	joined, o, err := w.tryJoin(draft, false)
	if isUnnamed := o.Identity != ""; err != nil && isUnnamed {
		if joined != nil {
			joined.Discard()
		}
		w.err = nil
		joined, o, err = w.tryJoin(draft, true)
	}
	return joined, o.Start, err
}

func (w *writer) tryJoin(draft *atomicfile.File, anyHost bool) (joined *atomicfile.File, o offer, err error) {
	o.Start = throughRoot
	if draft != nil && w.err == nil {
		o.Start = int64(len(w.heading))
		o.Invitation, w.err = draft.Invite(anyHost)
	}
	if err := w.settle(); err != nil {
		return nil, offer{}, err
	}
	if o, err = gobs.FromRoot(w.Comm, o); err != nil || o.Start == throughRoot {
		return nil, o, err
	}
	if w.Rank() != root {
		if joined, err = atomicfile.Join(o.Invitation, w.Out); err != nil {
			w.err = fmt.Errorf("%w: %s", stream.Cause(err), sharedPathAdvice)
		}
	}
	return joined, o, w.settle()
}

// writeShare writes the rank's pages of the draft. They end with the first bytes of the
// next ranks.
func (w *writer) writeShare(joined *atomicfile.File, start int64, data []byte) error {
	shares := wholePages(w.lengths, start)
	borders := ranks.Reshare(w.Rank(), w.lengths, shares).Without(w.Rank())
	last, err := ranks.Forward(ranks.Private(w.Comm), nil, borders, data)
	if err != nil {
		return err
	}
	if joined != nil {
		_, w.err = joined.Seek(start+ranks.Sum(shares[:w.Rank()]), io.SeekStart)
	}
	w.done, w.total = 0, shares[w.Rank()]
	w.append(data[borders.Leaving(w.Rank()):])
	w.append(last)
	return nil
}

// writeThroughRoot has the root write every rank's bytes in turn.
func (w *writer) writeThroughRoot(data []byte) error {
	if w.Rank() != root {
		for block := range slices.Chunk(data, blockBytes) {
			if err := comm.Send(w.Comm, root, bytesTag, block); err != nil {
				return err
			}
		}
		return nil
	}
	w.done, w.total = 0, ranks.Sum(w.lengths)
	w.append(data)
	buffer := make([]byte, min(blockBytes, slices.Max(w.lengths)))
	for from := root + 1; from < w.Size(); from++ {
		for left := w.lengths[from]; left > 0; left -= blockBytes {
			block := buffer[:min(left, blockBytes)]
			if err := comm.Recv(w.Comm, from, bytesTag, block); err != nil {
				return err
			}
			w.append(block)
		}
	}
	return nil
}

func (w *writer) append(data []byte) {
	for block := range slices.Chunk(data, blockBytes) {
		if w.err != nil {
			return
		}
		w.Progress.Set("writing", w.done, w.total)
		_, w.err = w.file.Write(block)
		w.done += int64(len(block))
	}
}
