package filesort

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/runs"
)

// A recorder keeps what pipes give, in case they must be read again. If it fails, only a
// second reading is lost.
type recorder struct {
	disk  runs.Disk
	room  int64 // for all pipes
	pipes int64

	mu         sync.Mutex        // zstd reads ahead on a goroutine of its own
	recordings map[int]*runs.Log // by the number of the input
	err        error             // why it has stopped
}

// recordedShare is the part of the memory that recordings take before they spill.
const recordedShare = 4

var errNotNeeded = errors.New("it was not expected to be needed")

func newRecorder(resources runs.Resources, paths []string) *recorder {
	r := &recorder{disk: resources.Disk, recordings: map[int]*runs.Log{}}
	for _, path := range paths {
		if stream.IsPipe(path) {
			r.pipes, r.room = r.pipes+1, resources.Memory/recordedShare
		}
	}
	return r
}

// memory returns what the recordings may come to take.
func (r *recorder) memory() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return 0
	}
	return r.room
}

// open opens an input, or its recording if it is a pipe that has been read.
func (r *recorder) open(number int, path string, opts stream.Options) (*stream.Input, error) {
	r.mu.Lock()
	log, wasRead := r.recordings[number]
	lost := r.err
	if !wasRead && stream.IsPipe(path) {
		log = runs.NewLog(r.disk, r.room/max(r.pipes, 1))
		r.recordings[number], opts.Recorder = log, recording{r, log}
	}
	r.mu.Unlock()
	switch {
	case !wasRead:
		return stream.Open(path, opts)
	case lost != nil:
		return nil, fmt.Errorf("a pipe must be read again, now that the types of its cells are known, but its copy is lost: %w", lost)
	default:
		return stream.Replay(path, opts, log.Reader())
	}
}

// A recording takes the bytes of one pipe.
type recording struct {
	*recorder
	log *runs.Log
}

func (r recording) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		_, err := r.log.Write(data)
		r.stop(err)
	}
	return len(data), nil
}

// stopFor drops the recordings and makes no more, unless the cause is nil.
func (r *recorder) stopFor(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop(cause)
}

func (r *recorder) stop(cause error) {
	if cause != nil && r.err == nil {
		for _, log := range r.recordings {
			log.Close()
		}
		r.err = cause
	}
}
