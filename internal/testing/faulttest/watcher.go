package faulttest

import "github.com/lanesort/lanesort/comm"

const panicText = "faulttest: injected panic"

// A watcher is a space that counts one rank's operations, and its rounds: the
// times that it starts an operation with none under way. A rank computes
// between its rounds, so that is where a watcher panics.
type watcher struct {
	comm.Space
	fatalRound                   int // counted from 1; 0 for none
	operations, rounds, underWay int
}

func (w *watcher) Send(dst, tag int, data []byte) comm.Request {
	w.begin()
	return &watched{Request: w.Space.Send(dst, tag, data), by: w}
}

func (w *watcher) Recv(src, tag int, buf []byte) comm.Request {
	w.begin()
	return &watched{Request: w.Space.Recv(src, tag, buf), by: w}
}

func (w *watcher) Barrier() comm.Request {
	w.begin()
	return &watched{Request: w.Space.Barrier(), by: w}
}

func (w *watcher) begin() {
	if w.underWay == 0 {
		if w.rounds++; w.rounds == w.fatalRound {
			panic(panicText)
		}
	}
	w.operations++
	w.underWay++
}

type watched struct {
	comm.Request
	by     *watcher
	tested bool
}

// Test says no at first. A sender that asks once whether a message has left then has
// the same rounds in every run, however fast its receiver is.
func (r *watched) Test() bool {
	finished := r.tested && r.Request.Test()
	r.tested = true
	return finished
}

func (r *watched) Wait() error {
	r.by.underWay--
	return r.Request.Wait()
}
