package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/atomicfile"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/sortkernels"
)

const (
	keysTag   = 0
	blockKeys = 1 << 18 // in one write, and in one message to the root
)

// probeOutput finds an output that cannot be written before any work is done.
// It keeps nothing open, so a job that is killed while sorting leaves no file.
func (r rank) probeOutput() error {
	if r.Rank() != root || r.Out == keyfile.Stdio {
		return nil
	}
	draft, err := atomicfile.Create(r.Out)
	if err == nil {
		draft.Discard()
	} else if !errors.Is(err, atomicfile.ErrStream) {
		return r.explainOutput(err)
	}
	return nil
}

func (r rank) explainOutput(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is the temporary file's
	}
	if r.Out == keyfile.Stdio {
		return fmt.Errorf("writing standard output: %w", err)
	}
	return fmt.Errorf("writing %q: %w", r.Out, err)
}

// An output is one rank's end of the file of results.
type output struct {
	file  io.WriteCloser   // nil on a rank that sends its keys to the root
	draft *atomicfile.File // file, unless that is a stream
}

// stdout is standard output, which is not ours to close.
type stdout struct{ io.Writer }

func (stdout) Close() error { return nil }

func createOutput(path string) (output, error) {
	if path == keyfile.Stdio {
		return output{file: stdout{os.Stdout}}, nil
	}
	draft, err := atomicfile.Create(path)
	switch {
	case err == nil:
		return output{draft, draft}, nil
	case !errors.Is(err, atomicfile.ErrStream):
		return output{}, err
	case isStdout(path):
		// Opening it again would not move the offset that the shell shares with us.
		return output{file: stdout{os.Stdout}}, nil
	}
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return output{}, err
	}
	return output{file: stream}, nil
}

func isStdout(path string) bool {
	named, _ := os.Stat(path)
	open, _ := os.Stdout.Stat()
	return os.SameFile(named, open)
}

// write puts the ranks' keys, end to end, in the output.
func write[K sortkernels.Key](r rank, keys []K) error {
	lengths, err := ranks.Counts(r.Comm, len(keys))
	if err != nil {
		return err
	}
	w := writer[K]{rank: r, format: keyfile.FormatOf(r.Out), lengths: lengths}
	defer w.discard()
	header := keyfile.Header(w.format, keyfile.TypeOf[K](), ranks.Sum(lengths))

	// The root names its file only if the others can write to it.
	var sharedName []byte
	if r.Rank() == root {
		if w.output, w.err = createOutput(r.Out); w.err == nil {
			_, w.err = w.file.Write(header)
		}
		if w.draft != nil && w.format != keyfile.Text {
			sharedName = []byte(w.draft.Name())
			// On NFS, a write past the end that its host knows of may zero what lies before it.
			w.err = cmp.Or(w.err, w.draft.Truncate(int64(len(header))+ranks.Sum(lengths)*int64(raw.Size[K]())))
		}
	}
	if err := r.agree(r.explainOutput(w.err)); err != nil {
		return err
	}
	sharedName, _, err = comm.Allgatherv(r.Comm, sharedName, nil)
	if err != nil {
		return err
	}

	if len(sharedName) > 0 {
		err = w.writeShare(string(sharedName), int64(len(header)), keys)
	} else {
		err = w.writeThroughRoot(keys)
	}
	if err != nil {
		return err
	}
	if w.file != nil {
		r.Progress.Set("flushing", 0, 0)
		w.err = cmp.Or(w.err, w.file.Close())
	}
	if err := r.agree(r.explainOutput(w.err)); err != nil {
		return err
	}
	if r.Rank() == root && w.draft != nil {
		w.err = w.draft.Commit()
	}
	return r.agree(r.explainOutput(w.err))
}

// A writer keeps the first error of its file for the ranks to agree on, and
// goes on communicating. Its methods return only errors of communication.
type writer[K sortkernels.Key] struct {
	rank
	output
	format  keyfile.Format
	lengths []int64 // of every rank's keys
	err     error

	done, total int64 // keys that this rank has written, and has to
}

func (w *writer[K]) discard() {
	if w.draft != nil {
		w.draft.Discard()
	}
}

// writeShare writes the rank's pages of the root's temporary file. They end with
// the first keys of the next ranks.
func (w *writer[K]) writeShare(name string, headerBytes int64, keys []K) error {
	keyBytes := int64(raw.Size[K]())
	shares := wholePages(w.lengths, headerBytes, keyBytes)
	borders := ranks.Reshare(w.Rank(), w.lengths, shares).Without(w.Rank())
	last, err := ranks.Forward(ranks.Private(w.Comm), nil, borders, keys)
	if err != nil {
		return err
	}
	if w.Rank() != root {
		w.join(name, headerBytes+ranks.Sum(shares[:w.Rank()])*keyBytes)
	}
	w.total = shares[w.Rank()]
	w.append(keys[borders.Leaving(w.Rank()):])
	w.append(last)
	return nil
}

// join opens the root's temporary file at the given offset.
func (w *writer[K]) join(name string, offset int64) {
	if w.draft, w.err = atomicfile.Join(name, w.Out); w.err != nil {
		w.err = fmt.Errorf("%w: %s", errors.Unwrap(w.err), sharedPathAdvice)
		return
	}
	w.file = w.draft
	_, w.err = w.draft.Seek(offset, io.SeekStart)
}

// writeThroughRoot has the root write every rank's keys in turn.
func (w *writer[K]) writeThroughRoot(keys []K) error {
	if w.Rank() != root {
		for block := range slices.Chunk(keys, blockKeys) {
			if err := comm.Send(w.Comm, root, keysTag, block); err != nil {
				return err
			}
		}
		return nil
	}
	w.total = ranks.Sum(w.lengths)
	w.append(keys)
	buffer := make([]K, min(blockKeys, slices.Max(w.lengths)))
	for from := root + 1; from < w.Size(); from++ {
		for left := w.lengths[from]; left > 0; left -= blockKeys {
			block := buffer[:min(left, blockKeys)]
			if err := comm.Recv(w.Comm, from, keysTag, block); err != nil {
				return err
			}
			w.append(block)
		}
	}
	return nil
}

func (w *writer[K]) append(keys []K) {
	for block := range slices.Chunk(keys, blockKeys) {
		if w.err != nil {
			return
		}
		w.Progress.Set("writing", w.done, w.total)
		w.err = keyfile.Write(w.file, w.format, block)
		w.done += int64(len(block))
	}
}
