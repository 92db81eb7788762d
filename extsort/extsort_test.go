package extsort

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

type record struct{ key, value []byte }

// A shape makes the key of record i.
type shape func(r *rand.Rand, i int) []byte

func word(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

var shapes = map[string]shape{
	"random":   func(r *rand.Rand, _ int) []byte { return word(r.Uint64()) },
	"equal":    func(*rand.Rand, int) []byte { return []byte("key") },
	"sorted":   func(_ *rand.Rand, i int) []byte { return word(uint64(i)) },
	"reversed": func(_ *rand.Rand, i int) []byte { return word(^uint64(i)) },
	"few":      func(r *rand.Rand, _ int) []byte { return []byte("\x00\x00\xff")[:r.IntN(4)] },
	"skewed":   func(r *rand.Rand, _ int) []byte { return word(r.Uint64() >> r.IntN(64)) },
	"some long": func(r *rand.Rand, _ int) []byte {
		if r.IntN(2000) > 0 {
			return []byte{byte(r.IntN(256))}
		}
		return append(bytes.Repeat([]byte("x"), 100_000), byte(r.IntN(3)))
	},
}

// records returns some whose values tell them apart, and are now and then long.
func records(keyOf shape, first, n int) []record {
	r := rand.New(rand.NewPCG(1, uint64(first)))
	all := make([]record, n)
	for i := range all {
		all[i] = record{keyOf(r, first+i), fmt.Append(nil, first+i)}
		if r.IntN(5000) == 0 {
			all[i].value = append(all[i].value, make([]byte, 70_000)...)
		}
	}
	return all
}

func sortedCopy(all []record) []record {
	return slices.SortedStableFunc(slices.Values(all), func(a, b record) int { return bytes.Compare(a.key, b.key) })
}

func addAll(s *Sorter, all []record) error {
	for _, r := range all {
		if err := s.Add(r.key, r.value); err != nil {
			return err
		}
	}
	return nil
}

func collect(s *Sorter) (all []record, err error) {
	for key, value := range s.All() {
		all = append(all, record{bytes.Clone(key), bytes.Clone(value)})
	}
	return all, s.Err()
}

func areSame(a, b []record) bool {
	return slices.EqualFunc(a, b, func(a, b record) bool { return bytes.Equal(a.key, b.key) && bytes.Equal(a.value, b.value) })
}

func newFilled(t *testing.T, all []record, opts ...Option) *Sorter {
	t.Helper()
	s := New(append([]Option{Memory(MinMemory), TempDir(t.TempDir())}, opts...)...)
	t.Cleanup(func() { s.Close() })
	if err := errors.Join(addAll(s, all), s.intake.wait()); err != nil {
		t.Fatal(err)
	}
	return s
}

const spilling = 100_000 // records, which the least memory cannot hold

func TestOrderIsStable(t *testing.T) {
	for name, keyOf := range shapes {
		for _, n := range []int{0, 1, 1000, spilling} {
			all := records(keyOf, 0, n)
			want := sortedCopy(all)
			for _, threads := range []int{1, 2} {
				s := newFilled(t, all, Memory(int64(4*threads-3)*MinMemory), Threads(threads))
				if got, err := collect(s); err != nil || !areSame(got, want) {
					t.Errorf("%d %s records on %d threads: got %d, not the ones wanted, and %v", n, name, threads, len(got), err)
				}
				if n == spilling && threads == 1 && s.runs.Spilled() == 0 {
					t.Errorf("%d %s records did not spill", n, name)
				}
			}
		}
	}
}

func TestRecordsThatFitStayOffTheDisk(t *testing.T) {
	absent := TempDir(filepath.Join(t.TempDir(), "absent"))
	all := slices.Repeat([]record{{[]byte("key"), make([]byte, 97)}}, 16*MinMemory*2/5/100)
	if got, err := collect(newFilled(t, all, absent, Memory(16*MinMemory))); err != nil || len(got) != len(all) {
		t.Errorf("got %d records of %d, and %v", len(got), len(all), err)
	}
	s := newFilled(t, nil, absent)
	if err := addAll(s, all); err == nil || !strings.Contains(err.Error(), "absent") || !errors.Is(s.Err(), err) {
		t.Errorf("spilling to a folder that is absent gave %v, and then %v", err, s.Err())
	}
}

func TestPairsAreTheLoopsToChange(t *testing.T) {
	all := records(shapes["random"], 0, 1000)
	s := newFilled(t, all)
	var got []record
	for key, value := range s.All() {
		got = append(got, record{bytes.Clone(key), bytes.Clone(value)})
		clear(append(key, "more"...))
		clear(value)
	}
	again, err := collect(s)
	if want := sortedCopy(all); err != nil || !areSame(got, want) || !areSame(again, want) {
		t.Errorf("changing a pair changed others, or the sort failed: %v", err)
	}
}

func wantNoGoroutinesLeft(t *testing.T, before int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
	}
}

func TestLoopMayBeLeft(t *testing.T) {
	all := records(shapes["random"], 0, 2*spilling)
	s, before := newFilled(t, all, Memory(5*MinMemory), Threads(2)), runtime.NumGoroutine()
	for range s.All() {
		break
	}
	func() {
		defer func() {
			if got := recover(); got != "left" {
				t.Errorf("recovered %v", got)
			}
		}()
		for range s.All() {
			panic("left")
		}
	}()
	wantNoGoroutinesLeft(t, before)
	if got, err := collect(s); err != nil || !areSame(got, sortedCopy(all)) {
		t.Errorf("a later loop gave %d records, not the ones wanted, and %v", len(got), err)
	}
}

func TestCancelledContext(t *testing.T) {
	cause, all := errors.New("out of time"), records(shapes["random"], 0, spilling)
	ctx, cancel := context.WithCancelCause(t.Context())
	adding, looping := newFilled(t, all, Context(ctx)), newFilled(t, all, Context(ctx))
	n := 0
	for range looping.All() {
		if n++; n == 10 {
			cancel(cause)
		}
	}
	cancel(nil)
	if err := adding.Add(nil, nil); n != 10 || !errors.Is(looping.Err(), cause) || !errors.Is(err, cause) {
		t.Errorf("the loop ended after %d with %v, and Add gave %v", n, looping.Err(), err)
	}
}

func TestCallsOutOfTurn(t *testing.T) {
	all := records(shapes["random"], 0, spilling)
	s := newFilled(t, all)
	for range s.All() {
		if err := s.Add(nil, nil); !errors.Is(err, errLateAdd) {
			t.Errorf("Add in a loop gave %v", err)
		}
		break
	}
	n := 0
	for range s.All() {
		n++
		s.Close()
	}
	if err := s.Add(nil, nil); n != 1 || !errors.Is(s.Err(), errClosed) || !errors.Is(err, errClosed) || s.Close() != nil {
		t.Errorf("after Close the loop ended at %d with %v, and Add gave %v", n, s.Err(), err)
	}

	s = newFilled(t, all)
	for range s.All() {
		for range s.All() {
			t.Fatal("a loop in a loop gave a record")
		}
	}
	if s.Err() == nil {
		t.Error("a loop in a loop is no error")
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools of scratch
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryHoldsAtAHundredTimesItsSize(t *testing.T) {
	const memory, size = MinMemory, 100
	newFilled(t, records(shapes["random"], 0, spilling)).Close() // the first sort of a process builds its tables
	r, before := rand.New(rand.NewPCG(1, 2)), liveHeap()
	s, value, n := newFilled(t, nil), make([]byte, size-8), 100*memory/size
	var peak int64
	for i := range n {
		if err := s.Add(word(r.Uint64()), value); err != nil {
			t.Fatal(err)
		} else if i%(n/8) == 0 {
			peak = max(peak, liveHeap()-before)
		}
	}
	var last []byte
	for key := range s.All() {
		if bytes.Compare(last, key) > 0 {
			t.Fatalf("%x follows %x", key, last)
		}
		if last, n = append(last[:0], key...), n-1; n%(1<<17) == 0 {
			peak = max(peak, liveHeap()-before)
		}
	}
	if spilled := s.runs.Spilled(); s.Err() != nil || n != 0 || peak > memory || spilled > 100*memory*5/4 {
		t.Errorf("%d records are missing, %d bytes were held and %d spilled: %v", n, peak, spilled, s.Err())
	}
}
