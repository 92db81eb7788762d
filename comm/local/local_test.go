package local_test

import (
	"cmp"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

func TestConformance(t *testing.T) {
	for _, ranks := range []int{1, 2, 3, 4, 5, 6, 7, 8, 13, 35} {
		t.Run(strconv.Itoa(ranks), func(t *testing.T) {
			if err := local.Run(ranks, func(c *comm.Comm) error { return commtest.TestSpace(c.Space()) }); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNoRanks(t *testing.T) {
	if err := local.Run(0, nil); err == nil {
		t.Error("Run(0) succeeded")
	}
}

// A synctest bubble fails the test if a goroutine hangs or outlives it.
func TestRankThatEndsEarly(t *testing.T) {
	endings := []struct {
		want string
		end  func() error
	}{
		{"rank 1: out of luck", func() error { return errors.New("out of luck") }},
		{"rank 1: panic: out of luck", func() error { panic("out of luck") }},
		{"rank 1: its goroutine exited", func() error { runtime.Goexit(); return nil }},
		{"rank 1 has already returned", func() error { return nil }},
	}
	waits := map[string]func(*comm.Comm) error{
		"Send":    func(c *comm.Comm) error { return comm.Send(c, 1, 0, []int{1}) },
		"Recv":    func(c *comm.Comm) error { return comm.Recv(c, 1, 0, []int{1}) },
		"Barrier": (*comm.Comm).Barrier,
		"Bcast":   func(c *comm.Comm) error { return comm.Bcast(c, 0, []int{1}) },
	}
	for name, wait := range waits {
		for _, ending := range endings {
			for _, late := range []int{0, 1} { // before and after rank 0 starts waiting
				synctest.Test(t, func(t *testing.T) {
					err := local.Run(3, func(c *comm.Comm) error {
						if c.Rank() == late {
							synctest.Wait()
						}
						if c.Rank() == 1 {
							return ending.end()
						}
						err := wait(c)
						if err == nil {
							t.Errorf("%s succeeded on rank %d", name, c.Rank())
						}
						return err
					})
					if err == nil || !strings.Contains(err.Error(), ending.want) {
						t.Errorf("%s: Run: %v, want %q", name, err, ending.want)
					}
				})
			}
		}
	}
}

func TestAnySourceWithNobodyLeft(t *testing.T) {
	for _, late := range []int{0, 1} {
		synctest.Test(t, func(t *testing.T) {
			err := local.Run(3, func(c *comm.Comm) error {
				if c.Rank() == late {
					synctest.Wait()
				}
				if c.Rank() > 0 {
					return nil
				}
				_, _, err := comm.RecvSized[int](c, comm.AnySource, 0, nil)
				return err
			})
			if err == nil || !strings.Contains(err.Error(), "every other rank has already returned") {
				t.Errorf("Run: %v", err)
			}
		})
	}
}

func TestRankAloneMaySendToItself(t *testing.T) {
	err := local.Run(1, func(c *comm.Comm) error {
		send := comm.IsendSized(c, 0, 0, []int{1})
		_, _, err := comm.RecvSized[int](c, comm.AnySource, 0, nil)
		return cmp.Or(err, send.Wait())
	})
	if err != nil {
		t.Error(err)
	}
}

// BenchmarkCollectorStall reports the longest time that the collector waited to
// stop the world while large messages were copied.
func BenchmarkCollectorStall(b *testing.B) {
	out, in := make([]byte, 1<<30), make([]byte, 1<<30)
	var longest time.Duration
	for b.Loop() {
		done := make(chan error, 1)
		go func() {
			done <- local.Run(1, func(c *comm.Comm) error { return comm.WaitAll(comm.Irecv(c, 0, 0, in), comm.Isend(c, 0, 0, out)) })
		}()
		for len(done) == 0 {
			start := time.Now()
			runtime.ReadMemStats(new(runtime.MemStats)) // stops the world
			longest = max(longest, time.Since(start))
			time.Sleep(time.Millisecond)
		}
		if err := <-done; err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(longest.Seconds()*1e3, "ms-stall")
}

func TestAgreedErrorKeepsItsIdentity(t *testing.T) {
	cause := errors.New("out of luck")
	for range 50 {
		err := local.Run(5, func(c *comm.Comm) error {
			if c.Rank() == 3 {
				return c.Agree(cause)
			}
			return c.Agree(nil)
		})
		if !errors.Is(err, cause) || err.Error() != "rank 3: out of luck" {
			t.Fatalf("Run: %v", err)
		}
	}
}

func TestExchangeDoesNotAllocate(t *testing.T) {
	type point struct{ X, Y float64 }
	const runs = 100
	err := local.Run(2, func(c *comm.Comm) (err error) {
		out, in, peer := make([]point, 100), make([]point, 100), 1-c.Rank()
		exchange := func() {
			err = cmp.Or(err, comm.WaitAll(comm.Irecv(c, peer, 0, in), comm.Isend(c, peer, 0, out)))
		}
		if c.Rank() == 1 {
			for range runs + 1 { // AllocsPerRun warms up once
				exchange()
			}
		} else if allocs := testing.AllocsPerRun(runs, exchange); allocs != 0 {
			t.Errorf("an exchange allocates %v times", allocs)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
