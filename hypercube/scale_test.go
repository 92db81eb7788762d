package hypercube_test

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
)

const keyBytes, stampBytes = 8, 8

// A tracer is a space that follows one rank through a sort. It stamps each message with
// the length of the longest chain that leads to it.
type tracer struct {
	comm.Space
	rounds, sends, recvs, bytesSent int
}

func (t *tracer) Send(dst, tag int, data []byte) comm.Request {
	t.sends++
	t.bytesSent += len(data)
	stamped := binary.LittleEndian.AppendUint64(make([]byte, 0, stampBytes+len(data)), uint64(t.rounds+1))
	return t.Space.Send(dst, tag, append(stamped, data...))
}

func (t *tracer) Recv(src, tag int, buf []byte) comm.Request {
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
type cost struct{ rounds, messages, keysSent, controlBytes int }

func (c cost) max(d cost) cost {
	return cost{max(c.rounds, d.rounds), max(c.messages, d.messages), max(c.keysSent, d.keysSent), max(c.controlBytes, d.controlBytes)}
}

func costOf(t *testing.T, p int, keysOf func(rank int) []uint64, opts ...hypercube.Option) (most cost) {
	t.Helper()
	costs := make([]cost, p)
	err := local.Run(p, func(c *comm.Comm) error {
		trace, stats := tracer{Space: c.Space()}, hypercube.Stats{}
		_, err := hypercube.Sort(comm.New(&trace), keysOf(c.Rank()), append(slices.Clip(opts), hypercube.WithStats(&stats))...)
		sent := int(stats.BytesSent)
		costs[c.Rank()] = cost{trace.rounds, max(trace.sends, trace.recvs), sent / keyBytes, trace.bytesSent - sent}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range costs {
		most = most.max(c)
	}
	return most
}

// With -v the test prints the counts.
func TestScale(t *testing.T) {
	huge := os.Getenv("LANESORT_TEST_HUGE") != ""
	for _, limit := range []struct{ p, m, rounds, messages, travels int }{
		{4, 256, 12, 20, 1}, {4, 100_000, 12, 20, 1},
		{64, 256, 60, 150, 2}, {64, 100_000, 60, 150, 1},
		{1024, 256, 150, 400, 2}, {1024, 100_000, 150, 400, 2},
	} {
		// A rank that starts with many shares must send to many ranks.
		inputs := slices.DeleteFunc(slices.Clone(sortcases.All), func(in sortcases.Input) bool { return in.Ragged })
		if !huge && limit.p*limit.m > 1e7 {
			continue
		} else if limit.p*limit.m > 1e7 || !huge && limit.p*limit.m > 200_000 && limit.p > 4 {
			inputs = inputs[:1]
		}
		// A rank passes on its own part of every sample and count in each of log p rounds.
		log := bits.Len(uint(limit.p - 1))
		allowed := cost{limit.rounds, limit.messages, limit.travels * limit.m, log * (1<<18 + 100*limit.p*keyBytes)}
		var worst cost
		for _, input := range inputs {
			c := costOf(t, limit.p, func(rank int) []uint64 { return input.Keys(rank, limit.p, limit.m) })
			if worst = worst.max(c); c.max(allowed) != allowed {
				t.Errorf("%s: %+v is beyond %+v on %d ranks", input.Name, c, allowed, limit.p)
			}
		}
		t.Logf("%4d ranks of %6d keys, the worst of %d inputs: %+v", limit.p, limit.m, len(inputs), worst)
	}
}

func TestFewKeysTakeFewMessages(t *testing.T) {
	for _, p := range []int{2, 5, 64, 256} {
		for _, m := range []int{1, 8} {
			c := costOf(t, p, func(rank int) []uint64 { return sortcases.All[0].Keys(rank, p, m) })
			if limit := 4 * bits.Len(uint(p-1)); c.messages > limit {
				t.Errorf("%d ranks of %d keys: %d messages, want at most %d", p, m, c.messages, limit)
			}
		}
	}
}

// In each rank's part of a sorted array, a few keys are replaced by random ones.
func TestOnlyKeysThatChangeRankTravel(t *testing.T) {
	const m = 1000
	for _, p := range []int{2, 7, 100} {
		r, parts := rand.New(rand.NewPCG(uint64(p), 0)), make([][]uint64, p)
		for i := range p * m {
			key := uint64(i)
			if r.IntN(100) == 0 {
				key = r.Uint64N(uint64(p * m))
			}
			parts[i/m] = append(parts[i/m], key*uint64(p)+uint64(i/m)) // which tells where it began
		}
		err := local.Run(p, func(c *comm.Comm) error {
			var stats hypercube.Stats
			keys, err := hypercube.Sort(c, parts[c.Rank()], hypercube.WithStats(&stats))
			left := m
			for _, key := range keys {
				if int(key)%p == c.Rank() {
					left--
				}
			}
			if err == nil && stats.BytesSent != int64(left*keyBytes) {
				return fmt.Errorf("%d keys left, but it sent %d", left, stats.BytesSent/keyBytes)
			}
			return err
		})
		if err != nil {
			t.Errorf("%d ranks: %v", p, err)
		}
	}
}
