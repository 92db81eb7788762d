package filesort

import (
	"fmt"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/machine/host"
	"github.com/lanesort/lanesort/sortkernels"
)

const sharedPathAdvice = "the path must lead to the same file on every host"

// An input is the file to sort, as the root found it.
type input struct {
	keyfile.Layout
	file *keyfile.File // nil on a rank that gets its keys from the root
}

func (in *input) close() {
	if in.file != nil {
		in.file.Close()
		in.file = nil
	}
}

// openInput opens the input on the root, and on the other ranks if they can
// read their own shares.
func (r rank) openInput() (_ *input, err error) {
	in := new(input)
	defer func() {
		if err != nil {
			in.close()
		}
	}()
	opts := keyfile.Options{Type: r.Type, Progress: func(done, total int64) { r.Progress.Set("reading", done, total) }}

	layout := make([]keyfile.Layout, 1)
	if r.Rank() == root {
		r.Progress.Set("reading", 0, 0)
		if in.file, err = keyfile.Open(r.In, opts); err == nil {
			layout[0] = in.file.Layout
		}
	}
	if err := r.agree(err); err != nil {
		return nil, err
	}
	if err := comm.Bcast(r.Comm, root, layout); err != nil {
		return nil, err
	}
	in.Layout = layout[0]

	if in.Seekable && r.Rank() != root {
		if in.file, err = keyfile.Open(r.In, opts); err != nil {
			err = fmt.Errorf("%w: %s", err, sharedPathAdvice)
		} else if in.file.Layout != in.Layout {
			err = fmt.Errorf("%q differs from the file that rank %d has: %s", r.In, root, sharedPathAdvice)
		}
	}
	if err == nil {
		err = r.checkMemory(in.Layout)
	}
	return in, r.agree(err)
}

// checkMemory refuses keys that cannot fit, since the runtime's answer to so
// large an allocation is a crash.
func (r rank) checkMemory(layout keyfile.Layout) error {
	keys, keyBytes := layout.Len, int64(layout.Type.Size())
	if !r.InProcess {
		_, keys = share(keys, r.Rank(), r.Size())
	}
	if r.Argsort {
		keyBytes += 8
	}
	if memory := host.Memory(); keys > memory/keyBytes {
		const gib = 1 << 30
		return fmt.Errorf("%d keys of %q need at least %.1f GiB of memory, and this machine has %.1f GiB: spread them over more machines with mpirun",
			keys, r.In, float64(keys)*float64(keyBytes)/gib, float64(memory)/gib)
	}
	return nil
}

// share returns a rank's part of n keys. It is as long as the part that the
// sort leaves there, so the result needs no new memory.
func share(n int64, rank, ranks int) (first, length int64) {
	i, each, extra := int64(rank), n/int64(ranks), n%int64(ranks)
	if i < extra {
		return i * (each + 1), each + 1
	}
	return i*each + extra, each
}

// readShare returns this rank's keys and the position of the first, and closes
// the input.
func readShare[K sortkernels.Key](r rank, in *input) (keys []K, first int64, err error) {
	defer in.close()
	first, length := share(in.Len, r.Rank(), r.Size())
	if in.file != nil {
		keys, err = keyfile.Read[K](in.file, first, length)
	}
	if err := r.agree(err); err != nil || in.Seekable {
		return keys, first, err
	}
	if r.Rank() == root {
		return keys, first, deal[K](r, in)
	}
	keys = make([]K, length)
	return keys, first, comm.Recv(r.Comm, root, keysTag, keys)
}

// deal sends the other ranks their shares. Unlike Scatterv, it does not copy
// the root's own.
func deal[K sortkernels.Key](r rank, in *input) error {
	for to := root + 1; to < r.Size(); to++ {
		first, length := share(in.Len, to, r.Size())
		keys, err := keyfile.Read[K](in.file, first, length)
		if err != nil {
			return err
		}
		if err := comm.Send(r.Comm, to, keysTag, keys); err != nil {
			return err
		}
	}
	return nil
}
