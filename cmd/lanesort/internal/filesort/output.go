package filesort

import (
	"fmt"
	"io"

	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/outfile"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/internal/machine/atomicfile"
	"github.com/lanesort/lanesort/internal/runs"
)

// A share is the bytes that one rank gives to the output.
type share struct {
	measure func() (int64, error) // is called only if several ranks write to one file
	write   func(io.Writer) error
}

// writeOutput is collective. It writes the heading, which may tell the count of the rows,
// then each rank's rows, and then what follows them.
func writeOutput(r *rank, t *table.Table, count int64, rows share) error {
	w := &writer{rank: r, heading: t.Heading(r.OutFormat, count), encoder: t.Encoder()}
	if r.Size() == 1 { // whose rows may yet be parsed, in a merge
		return w.write(share{write: func(out io.Writer) error {
			if err := rows.write(out); err != nil {
				return err
			}
			return t.WriteTrailer(out, true)
		}})
	}
	const trailerMemory = 1 << 20 // few files have more blank rows and comments
	trailer, last := runs.NewLog(r.Disk, trailerMemory), r.Size()-1
	defer trailer.Close()
	if err := r.relay(last, trailer, func(w io.Writer) error { return t.WriteTrailer(w, r.Rank() == last) }); err != nil {
		return err
	}
	return w.write(share{
		measure: func() (int64, error) {
			size, err := rows.measure()
			return size + trailer.Size(), err
		},
		write: func(out io.Writer) error {
			if err := rows.write(out); err != nil {
				return err
			}
			return trailer.CopyTo(out)
		},
	})
}

// A writer puts the bytes of all ranks, end to end, in the output. Its methods return only
// errors that all ranks have, and those of communication.
type writer struct {
	*rank
	heading []byte // only the root's counts
	encoder transform.Transformer

	file io.WriteCloser // nil on a rank that sends its bytes to the root
	err  error          // the first of the file, for the ranks to agree on
}

// settle makes the error of any rank's file that of all.
func (w *writer) settle() error { return w.agree(outfile.Explain(w.Out, w.err)) }

// Write writes to the rank's file.
func (w *writer) Write(data []byte) (n int, err error) {
	if len(data) > 0 {
		n, err = w.file.Write(data)
	}
	return n, outfile.Explain(w.Out, err)
}

func (w *writer) write(own share) error {
	var out *outfile.File
	var draft *atomicfile.File // if the other ranks can write to it
	if w.Rank() == root {
		if out, w.err = outfile.Create(w.Out, w.encoder); w.err == nil {
			defer out.Discard()
			w.file, draft = out, out.Plain()
		}
		if w.err == nil && len(w.heading) > 0 {
			_, w.err = out.Write(w.heading)
		}
	}
	if w.Size() == 1 {
		draft = nil
	}
	joined, start, err := w.join(draft)
	if joined != nil {
		defer joined.Discard()
		w.file, draft = joined, joined
	}
	switch {
	case err != nil:
	case start == throughRoot:
		err = w.relay(root, w, own.write)
	default:
		err = w.writePages(draft, start, own)
	}
	if err != nil {
		return err
	}
	if w.file != nil {
		w.Progress.Set("flushing", 0, 0)
		w.err = w.file.Close()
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
			w.err = fmt.Errorf("%w: %s", atomicfile.Cause(err), sharedPathAdvice)
		}
	}
	return joined, o, w.settle()
}
