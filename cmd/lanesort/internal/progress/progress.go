// Package progress shows on a terminal how far a long job has come.
package progress

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	quietStart = 500 * time.Millisecond // a job that ends sooner shows nothing
	redraw     = 100 * time.Millisecond
)

// A Bar is one line that is redrawn until Stop. A nil Bar shows nothing.
type Bar struct {
	mu    sync.Mutex
	state state

	stop    chan struct{}
	drawing sync.WaitGroup
}

type state struct {
	phase       string
	done, total int64
}

// Start returns a Bar that draws on w.
func Start(w io.Writer) *Bar {
	b := &Bar{stop: make(chan struct{})}
	b.drawing.Go(func() { b.draw(w) })
	return b
}

// Set records the job's phase and how much of it is done. A total of 0 is
// unknown. Set does no drawing, so it may be called often.
func (b *Bar) Set(phase string, done, total int64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state = state{phase, done, total}
}

// Stop erases the line.
func (b *Bar) Stop() {
	if b != nil {
		close(b.stop)
		b.drawing.Wait()
	}
}

func (b *Bar) draw(w io.Writer) {
	var line *progressbar.ProgressBar
	var shown state
	erase := func() {
		if line != nil {
			_ = line.Clear()
		}
	}
	defer erase()
	for wait := quietStart; ; wait = redraw {
		select {
		case <-b.stop:
			return
		case <-time.After(wait):
		}
		b.mu.Lock()
		now := b.state
		b.mu.Unlock()
		if line == nil || now.phase != shown.phase || now.total != shown.total {
			erase()
			line, shown = newLine(w, now), now
		}
		_ = line.Set64(now.done)
		_ = line.RenderBlank() // Set64 draws only when the percentage changes
	}
}

func newLine(w io.Writer, s state) *progressbar.ProgressBar {
	if s.total == 0 {
		s.total = -1 // a spinner
	}
	return progressbar.NewOptions64(s.total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(s.phase),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish())
}
