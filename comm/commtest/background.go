package commtest

import "github.com/lanesort/lanesort/comm"

// A background is a request that a goroutine works on.
type background struct {
	done chan struct{}
	err  error
}

func inBackground(work func() error) comm.Request {
	b := &background{done: make(chan struct{})}
	go func() {
		defer close(b.done)
		b.err = work()
	}()
	return b
}

func (b *background) Wait() error {
	<-b.done
	return b.err
}

func (b *background) Test() bool {
	select {
	case <-b.done:
		return true
	default:
		return false
	}
}
