package hypercube_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
)

const keyBytes, stampBytes = 8, 8

// A tracer is a space that follows one rank through a sort of uint64 keys. It
// stamps each message with the length of the longest chain that leads to it.
type tracer struct {
	comm.Space
	collectiveTag int // that of the first operation; any other tag carries keys

	rounds, sends, recvs   int
	keysSent, controlBytes int
	held, mostHeld         int // keys, with those arriving and those not yet gone
}

// keysIn returns how many keys the caller is moving in a message.
func (t *tracer) keysIn(tag int, data []byte) int {
	if t.sends+t.recvs == 0 {
		t.collectiveTag = tag
	}
	if tag == t.collectiveTag {
		return 0
	}
	return len(data) / keyBytes
}

func (t *tracer) Send(dst, tag int, data []byte) comm.Request {
	keys := t.keysIn(tag, data)
	t.sends++
	t.keysSent += keys
	t.controlBytes += len(data) - keys*keyBytes
	stamped := binary.LittleEndian.AppendUint64(make([]byte, 0, stampBytes+len(data)), uint64(t.rounds+1))
	return traced{t.Space.Send(dst, tag, append(stamped, data...)), func() { t.held -= keys }}
}

func (t *tracer) Recv(src, tag int, buf []byte) comm.Request {
	t.held += t.keysIn(tag, buf)
	t.mostHeld = max(t.mostHeld, t.held)
	t.recvs++
	stamped := make([]byte, stampBytes+len(buf))
	return traced{t.Space.Recv(src, tag, stamped), func() {
		t.rounds = max(t.rounds, int(binary.LittleEndian.Uint64(stamped)))
		copy(buf, stamped[stampBytes:])
	}}
}

type traced struct {
	comm.Request
	finish func()
}

func (r traced) Wait() error {
	defer r.finish()
	return r.Request.Wait()
}

// A cost is the most that any rank has of each count.
type cost struct{ rounds, messages, keysSent, controlBytes, keysHeld int }

func costOf(input sortcases.Input, p, m int) (cost, error) {
	tracers := make([]tracer, p)
	err := local.Run(p, func(c *comm.Comm) error {
		t := &tracers[c.Rank()]
		*t = tracer{Space: c.Space(), held: m, mostHeld: m}
		keys, err := hypercube.Sort(comm.New(t), input.Keys(c.Rank(), p, m))
		if err == nil && (len(keys) != m || t.held != m) {
			return fmt.Errorf("it has %d keys, and %d by its messages; want %d", len(keys), t.held, m)
		}
		return err
	})
	var c cost
	for _, t := range tracers {
		c = cost{
			max(c.rounds, t.rounds), max(c.messages, t.sends, t.recvs), max(c.keysSent, t.keysSent),
			max(c.controlBytes, t.controlBytes), max(c.keysHeld, t.mostHeld),
		}
	}
	return c, err
}

// Rounds and messages must stay within fixed multiples of log² p, and a rank
// within twice its share. With -v the test prints the counts.
func TestScale(t *testing.T) {
	const m, roundsPerLogSquared, messagesPerLogSquared = 256, 8, 14
	for _, p := range []int{4, 16, 64, 100, 256, 1024} {
		inputs := sortcases.All
		if p > 100 && os.Getenv("LANESORT_TEST_HUGE") == "" {
			inputs = inputs[:1]
		}
		log := math.Log2(float64(p))
		for _, input := range inputs {
			if input.Ragged {
				continue
			}
			c, err := costOf(input, p, m)
			t.Logf("%4d ranks, %-20s %+v", p, input.Name, c)
			if err != nil || float64(c.rounds) > roundsPerLogSquared*log*log || float64(c.messages) > messagesPerLogSquared*log*log ||
				c.keysHeld > 2*m || c.keysSent > m*int(math.Ceil(log)) {
				t.Errorf("%d ranks, %s: %+v, error %v", p, input.Name, c, err)
			}
		}
	}
}
