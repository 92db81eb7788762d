package commtest

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/lanesort/lanesort/comm"
)

// Delay returns a space like s that holds each of the caller's messages back
// for a random time up to limit. Messages overtake one another wherever
// [comm.Space] allows it: unless they share a destination and a tag.
func Delay(s comm.Space, limit time.Duration, seed uint64) comm.Space {
	return &delaying{
		Space:  s,
		limit:  max(limit, 0),
		random: rand.New(rand.NewPCG(seed, uint64(s.Rank()))),
		latest: map[stream]chan struct{}{},
	}
}

// A stream is the messages of one rank that must keep their order.
type stream struct{ dst, tag int }

type delaying struct {
	comm.Space
	limit time.Duration

	mu     sync.Mutex
	random *rand.Rand
	latest map[stream]chan struct{} // closed once the stream's last message has left
}

func (d *delaying) Send(dst, tag int, data []byte) comm.Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	pause := time.Duration(d.random.Uint64N(uint64(d.limit) + 1))
	previous, left := d.latest[stream{dst, tag}], make(chan struct{})
	d.latest[stream{dst, tag}] = left
	return inBackground(func() error {
		time.Sleep(pause)
		if previous != nil {
			<-previous
		}
		send := d.Space.Send(dst, tag, data)
		close(left)
		return send.Wait()
	})
}
