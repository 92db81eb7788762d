package filesort

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
)

// A recorder keeps what pipes give, in case a late row proves a guess wrong. If it fails,
// only a second reading is lost.
type recorder struct {
	room       int64
	store      *runs.Store          // nil once it has stopped
	recordings map[int][]runs.Block // by the number of the input
	input      int                  // that is being recorded
	pending    []byte               // its last bytes, which are too few for a block
	err        error
}

const (
	recordedShare = 4       // a recording takes up to this part of the memory, and then spills
	recordedBlock = 1 << 18 // bytes, which make a write worth its call
)

var errNotNeeded = errors.New("it was not expected to be needed")

func newRecorder(r runs.Resources) *recorder {
	room := r.Memory / recordedShare
	return &recorder{room: room, store: runs.NewStore(r.TempDir, room), recordings: map[int][]runs.Block{}}
}

// memory returns what the recordings of some inputs may come to take.
func (r *recorder) memory(paths []string) int64 {
	if r.store == nil || !slices.ContainsFunc(paths, stream.IsPipe) {
		return 0
	}
	return r.room
}

// open opens an input, or its recording if it is a pipe that has been read.
func (r *recorder) open(number int, path string, format stream.Format) (*stream.Input, error) {
	r.flush()
	blocks, wasRead := r.recordings[number]
	switch {
	case wasRead && r.err != nil:
		return nil, fmt.Errorf("a late row shows that a pipe must be read again, but its copy is lost: %w", r.err)
	case wasRead:
		return stream.Replay(path, format, &replay{store: r.store, blocks: blocks})
	case stream.IsPipe(path):
		r.input, r.recordings[number] = number, nil
	}
	return stream.Open(path, format, r)
}

// Write records the next bytes of the pipe that is open.
func (r *recorder) Write(data []byte) (int, error) {
	if r.store != nil {
		if r.pending = append(r.pending, data...); len(r.pending) >= recordedBlock {
			r.flush()
		}
	}
	return len(data), nil
}

func (r *recorder) flush() {
	if r.store != nil && len(r.pending) > 0 {
		block, err := r.store.Put(r.pending)
		r.recordings[r.input], r.pending = append(r.recordings[r.input], block), r.pending[:0]
		r.stopFor(err)
	}
}

// stopFor drops the recordings and makes no more, unless the cause is nil.
func (r *recorder) stopFor(cause error) {
	if cause != nil && r.store != nil {
		r.store.Close()
		r.store, r.pending, r.err = nil, nil, cause
	}
}

// A replay reads a recording.
type replay struct {
	store        *runs.Store
	blocks       []runs.Block
	rest, buffer []byte
}

func (r *replay) Read(p []byte) (n int, err error) {
	if len(r.rest) == 0 {
		if len(r.blocks) == 0 {
			return 0, io.EOF
		}
		r.rest, err = r.store.Get(r.blocks[0], &r.buffer)
		r.blocks = r.blocks[1:]
	}
	n = copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, err
}
