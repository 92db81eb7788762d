package extsort

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
)

// share returns what a rank has after a distributed sort.
func share(c *comm.Comm, own []record, opts ...Option) ([]record, error) {
	s := New(append([]Option{Memory(MinMemory)}, opts...)...)
	defer s.Close()
	_ = addAll(s, own) // Distribute tells all ranks of any error
	if err := s.Distribute(c); err != nil {
		return nil, err
	}
	return collect(s)
}

func deal(keyOf shape, lengths []int) (parts [][]record) {
	first := 0
	for _, n := range lengths {
		parts, first = append(parts, records(keyOf, first, n)), first+n
	}
	return parts
}

func checkShares(parts, shares [][]record) error {
	lengths := make([]int, len(shares))
	for rank, s := range shares {
		lengths[rank] = len(s)
	}
	if least, most := slices.Min(lengths), slices.Max(lengths); most-least > max(least/50, 1) {
		return fmt.Errorf("the shares have from %d to %d records", least, most)
	}
	if !areSame(slices.Concat(shares...), sortedCopy(slices.Concat(parts...))) {
		return errors.New("the records are not those wanted")
	}
	return nil
}

func TestDistribute(t *testing.T) {
	dir, seed := TempDir(t.TempDir()), uint64(0)
	for _, lengths := range [][]int{
		{1000}, {0, 0, 0}, {0, 0, 2, 0, 0}, {7, 100, 1, 33}, {3000, 3000, 3000}, {spilling / 2, spilling / 2}, {10, 0, spilling, 0, 5000},
	} {
		for name, keyOf := range shapes {
			parts, shares := deal(keyOf, lengths), make([][]record, len(lengths))
			seed++
			err := faulttest.RunOnAny(len(parts), seed, func(c *comm.Comm) (err error) {
				// Ranks may differ in memory, and so in the size of their blocks.
				shares[c.Rank()], err = share(c, parts[c.Rank()], dir, Memory(MinMemory<<(c.Rank()%2*6)))
				return err
			})
			if err == nil {
				err = checkShares(parts, shares)
			}
			if err != nil {
				t.Errorf("%s records, %v on the ranks: %v", name, lengths, err)
			}
		}
	}
}

func TestFailureOfOneRankIsAnErrorOnAll(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	good, absent := TempDir(t.TempDir()), TempDir(filepath.Join(t.TempDir(), "absent"))
	for _, test := range []struct {
		name, want string
		lengths    []int
		fault      Option
	}{
		{"in Add", "absent", []int{10, spilling, 10}, absent},
		{"in receiving", "absent", []int{2 * spilling, 0, 2 * spilling}, absent},
		{"cancelled", "context canceled", []int{10, 10, 10}, Context(cancelled)},
	} {
		parts := deal(shapes["random"], test.lengths)
		err := local.Run(len(parts), func(c *comm.Comm) error {
			opts := []Option{good}
			if c.Rank() == 1 {
				opts = append(opts, test.fault)
			}
			_, err := share(c, parts[c.Rank()], opts...)
			if failed, ok := errors.AsType[*comm.RankError](err); !ok || failed.Rank != 1 || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s: rank %d got %v", test.name, c.Rank(), err)
			}
			_, err = share(c, parts[0][:10], good)
			return err
		})
		if err != nil {
			t.Errorf("%s: the communicator was left unusable: %v", test.name, err)
		}
	}
}

// A cancellingSpace cancels a context after some sends.
type cancellingSpace struct {
	comm.Space
	sends  int
	cancel context.CancelCauseFunc
}

func (s *cancellingSpace) Send(dst, tag int, data []byte) comm.Request {
	if s.sends--; s.sends == 0 {
		s.cancel(io.EOF) // which must not pass for the end of the records
	}
	return s.Space.Send(dst, tag, data)
}

func TestCancellingAtAnyPointLosesNoRecordInSilence(t *testing.T) {
	parts, dir := deal(shapes["random"], []int{20_000, 20_000}), TempDir(t.TempDir())
	want := sortedCopy(slices.Concat(parts...))
	for sends := 1; sends < 100; sends += 3 {
		shares, failures := make([][]record, 2), make([]error, 2)
		err := local.Run(2, func(c *comm.Comm) error {
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			shares[c.Rank()], failures[c.Rank()] = share(comm.New(&cancellingSpace{c.Space(), sends * c.Rank(), cancel}), parts[c.Rank()], dir, Context(ctx))
			return nil
		})
		if half := want[:len(shares[0])]; err != nil || failures[0] == nil && (!areSame(shares[0], half) || len(half) < 19_800) {
			t.Fatalf("after %d sends rank 0 has %d records and no error; %v", sends, len(half), err)
		}
	}
}

func TestSecondDistributeIsRefusedAndLosesNothing(t *testing.T) {
	parts, shares := deal(shapes["random"], []int{100, 0}), make([][]record, 2)
	err := local.Run(2, func(c *comm.Comm) (err error) {
		s := New()
		defer s.Close()
		if err := errors.Join(addAll(s, parts[c.Rank()]), s.Distribute(c)); err != nil {
			return err
		}
		if s.Distribute(c) == nil {
			t.Error("a second Distribute is no error")
		}
		shares[c.Rank()], err = collect(s)
		return err
	})
	if err := errors.Join(err, checkShares(parts, shares)); err != nil {
		t.Error(err)
	}
}

func TestDistributeUnderFaults(t *testing.T) {
	parts := deal(shapes["few"], []int{5, 0, 9})
	want := sortedCopy(slices.Concat(parts...))
	faulttest.Check(t, len(parts), func(c *comm.Comm) error {
		got, err := share(c, parts[c.Rank()])
		if first := 5 * c.Rank(); err == nil && !areSame(got, want[first:min(first+5, len(want))]) {
			return errors.New("the share is wrong")
		}
		return err
	})
}

// addRandom adds records of 100 bytes.
func addRandom(s *Sorter, rank, n int) error {
	r, value := rand.New(rand.NewPCG(1, uint64(rank))), make([]byte, 92)
	for range n {
		if err := s.Add(word(r.Uint64()), value); err != nil {
			return err
		}
	}
	return nil
}

func TestEachRecordIsSpilledAtMostTwice(t *testing.T) {
	const n = 100 * MinMemory / 100
	dir := TempDir(t.TempDir())
	err := local.Run(2, func(c *comm.Comm) error {
		s := New(Memory(MinMemory), dir)
		defer s.Close()
		if err := errors.Join(addRandom(s, c.Rank(), n), s.intake.wait()); err != nil {
			return err
		}
		once := s.runs.Spilled()
		err := s.Distribute(c)
		for range s.All() {
			break
		}
		// Half of the records stay where they are.
		if spilled := s.runs.Spilled(); once > 100*n*5/4 || spilled > once*3/2+MinMemory {
			t.Errorf("rank %d spilled %d bytes, and %d before Distribute", c.Rank(), spilled, once)
		}
		return errors.Join(err, s.Err())
	})
	if err != nil {
		t.Error(err)
	}
}

func TestMessagesAndBytes(t *testing.T) {
	const n, recordBytes = 2000, 100
	for _, size := range []int{2, 16, 256} {
		sends, sent := make([]int64, size), make([]int64, size)
		err := local.Run(size, func(c *comm.Comm) error {
			counter := &commtest.Counter{Space: c.Space()}
			s := New(Memory(4*MinMemory), Threads(1))
			defer s.Close()
			if err := errors.Join(addRandom(s, c.Rank(), n), s.Distribute(comm.New(counter))); err != nil {
				return err
			}
			sends[c.Rank()], sent[c.Rank()] = counter.Sends.Load(), counter.BytesSent.Load()
			return nil
		})
		// A partner gets a window and an end, each with its length. The search has O(log n) rounds of 6
		// collectives, in each of which a rank passes on up to 32 bytes for each rank, log p times.
		const rounds = 24
		steps := int64(bits.Len(uint(size - 1)))
		maxSends, maxSent := int64(4*size)+rounds*6*steps, int64(n*recordBytes*5/4)+rounds*steps*int64(size)*3*32
		t.Logf("%d ranks: at most %d messages and %d bytes from one", size, slices.Max(sends), slices.Max(sent))
		if err != nil || slices.Max(sends) > maxSends || slices.Max(sent) > maxSent {
			t.Errorf("%d ranks: want at most %d messages and %d bytes; %v", size, maxSends, maxSent, err)
		}
	}
}
