package main

import (
	"slices"
	"sync"

	"github.com/lanesort/lanesort/comm"
)

// An office passes letters between ranks in one process.
type office struct {
	mu                sync.Mutex
	letters, receives [][]*request // not yet matched, by destination, oldest first
	barriers          [][]*request // not yet passed, by rank, oldest first
}

func newOffice(ranks int) *office {
	queues := func() [][]*request { return make([][]*request, ranks) }
	return &office{letters: queues(), receives: queues(), barriers: queues()}
}

// A space is one rank's counter at the office.
type space struct {
	*office
	rank int
}

func (s space) Rank() int { return s.rank }
func (s space) Size() int { return len(s.letters) }

func (s space) Send(dst, tag int, data []byte) comm.Request {
	letter := newRequest(s.rank, tag, slices.Clone(data))
	letter.done <- nil // the copy frees the sender at once
	if receive := s.match(letter, &s.receives[dst], &s.letters[dst]); receive != nil {
		receive.fill(letter.data)
	}
	return letter
}

func (s space) Recv(src, tag int, buf []byte) comm.Request {
	receive := newRequest(src, tag, buf)
	if letter := s.match(receive, &s.letters[s.rank], &s.receives[s.rank]); letter != nil {
		receive.fill(letter.data)
	}
	return receive
}

// match takes the oldest of partners that fits r, or else adds r to waiting.
func (o *office) match(r *request, partners, waiting *[]*request) *request {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, p := range *partners {
		if p.tag == r.tag && (p.src == r.src || p.src == comm.AnySource || r.src == comm.AnySource) {
			*partners = slices.Delete(*partners, i, i+1)
			return p
		}
	}
	*waiting = append(*waiting, r)
	return nil
}

func (s space) Barrier() comm.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := newRequest(s.rank, 0, nil)
	s.barriers[s.rank] = append(s.barriers[s.rank], r)
	if !slices.ContainsFunc(s.barriers, func(queue []*request) bool { return len(queue) == 0 }) {
		for rank, queue := range s.barriers {
			queue[0].done <- nil
			s.barriers[rank] = queue[1:]
		}
	}
	return r
}

type request struct {
	src, tag int
	data     []byte
	done     chan error
}

func newRequest(src, tag int, data []byte) *request {
	return &request{src, tag, data, make(chan error, 1)}
}

func (r *request) Wait() error { return <-r.done }
func (r *request) Test() bool  { return len(r.done) > 0 }

func (r *request) fill(message []byte) {
	if len(message) != len(r.data) {
		r.done <- comm.ErrLength
		return
	}
	copy(r.data, message)
	r.done <- nil
}
