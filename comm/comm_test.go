package comm_test

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
)

// What the collectives compute is checked by package commtest, on each backend.

func run(t *testing.T, ranks int, body func(*comm.Comm) error) {
	t.Helper()
	if err := local.Run(ranks, body); err != nil {
		t.Error(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestBadInputOnOneRank(t *testing.T) {
	const ranks, culprit = 5, 3
	// A choice gives its second argument on the culprit, and its first elsewhere.
	type choice func(good, bad int) int
	ints := func(n int) []int { return make([]int, n) }
	second := func(_ []int, err error) error { return err }
	third := func(_, _ []int, err error) error { return err }
	for want, call := range map[string]func(*comm.Comm, choice) error{
		"Bcast: root 5 is not one of the 5 ranks": func(c *comm.Comm, or choice) error {
			return comm.Bcast(c, or(0, 5), ints(1))
		},
		"Bcast: the root is 1, but 0 on rank 0": func(c *comm.Comm, or choice) error {
			return comm.Bcast(c, or(0, 1), ints(1))
		},
		"Scan: the length is 2, but 1 on rank 0": func(c *comm.Comm, or choice) error {
			return comm.Scan(c, ints(or(1, 2)), comm.Sum)
		},
		"Allreduce: the operation is Max, but Sum on rank 0": func(c *comm.Comm, or choice) error {
			return comm.Allreduce(c, ints(1), comm.Op(or(int(comm.Sum), int(comm.Max))))
		},
		"Reduce: Op(0) is not Sum": func(c *comm.Comm, or choice) error {
			return comm.Reduce(c, 0, ints(1), comm.Op(or(int(comm.Sum), 0)))
		},
		"Gather: recv has 4 elements, not 1 for each of 5 ranks": func(c *comm.Comm, _ choice) error {
			return comm.Gather(c, culprit, ints(1), ints(4))
		},
		"Scatter: send has 4 elements": func(c *comm.Comm, _ choice) error {
			return comm.Scatter(c, culprit, ints(4), ints(1))
		},
		"Scatterv: 2 counts for 5 ranks": func(c *comm.Comm, _ choice) error {
			return second(comm.Scatterv(c, culprit, nil, ints(2), ints(0)))
		},
		"Allgather: recv has 6 elements": func(c *comm.Comm, or choice) error {
			return comm.Allgather(c, ints(1), ints(or(5, 6)))
		},
		"ReduceScatter: send has 6 elements": func(c *comm.Comm, or choice) error {
			return comm.ReduceScatter(c, ints(or(5, 6)), ints(1), comm.Sum)
		},
		"Alltoall: the slices to send and to receive into overlap": func(c *comm.Comm, or choice) error {
			both := ints(10)
			return comm.Alltoall(c, both[:5], both[or(5, 4):][:5])
		},
		"Alltoallv: counts[1] is -1": func(c *comm.Comm, or choice) error {
			return third(comm.Alltoallv(c, ints(0), []int{0, or(0, -1), 0, 0, 0}, nil))
		},
		"Alltoallv: the counts add up to 0, but send has 1": func(c *comm.Comm, or choice) error {
			return third(comm.Alltoallv(c, ints(or(0, 1)), ints(5), nil))
		},
		"Exscan called while rank 0 calls Scan": func(c *comm.Comm, _ choice) error {
			if c.Rank() == culprit {
				return comm.Exscan(c, ints(1), comm.Sum)
			}
			return comm.Scan(c, ints(1), comm.Sum)
		},
		"Bcast: elements have 2 bytes, but 1 on rank 0": func(c *comm.Comm, _ choice) error {
			if c.Rank() == culprit {
				return comm.Bcast(c, 0, []int16{1})
			}
			return comm.Bcast(c, 0, []int8{1})
		},
		"Bcast: a []string holds pointers": func(c *comm.Comm, _ choice) error {
			if c.Rank() == culprit {
				return comm.Bcast(c, 0, []string{""})
			}
			return comm.Bcast(c, 0, ints(1))
		},
	} {
		run(t, ranks, func(c *comm.Comm) error {
			wantError(t, call(c, func(good, bad int) int {
				if c.Rank() == culprit {
					return bad
				}
				return good
			}), "rank 3: comm: "+want)
			return c.Agree(nil) // the communicator still works
		})
	}
}

func TestAgreeNamesTheLowestRank(t *testing.T) {
	for ranks := 1; ranks <= 7; ranks++ {
		for lowest := range ranks {
			run(t, ranks, func(c *comm.Comm) error {
				var own error
				if c.Rank() >= lowest {
					own = errors.New(strings.Repeat("x", c.Rank()))
				}
				got, ok := errors.AsType[*comm.RankError](c.Agree(own))
				if !ok || got.Rank != lowest || got.Err.Error() != strings.Repeat("x", lowest) {
					t.Errorf("rank %d of %d got %v, want the error of rank %d", c.Rank(), ranks, got, lowest)
				}
				return nil
			})
		}
	}
}

func TestBadMessages(t *testing.T) {
	run(t, 1, func(c *comm.Comm) error {
		wantError(t, comm.Send(c, 1, 0, []int{1}), "destination 1 is not one of the 1 ranks")
		wantError(t, comm.SendSized(c, 0, -1, []int{1}), "tag -1")
		wantError(t, comm.SendSized(c, 0, 0, []*int{nil}), "holds pointers")
		wantError(t, comm.Recv(c, 0, comm.MaxTag+1, []int{1}), "tag 32768")
		wantError(t, comm.Recv(c, comm.AnySource, 0, []int{1}), "source -1")

		send := comm.Isend(c, 0, 0, []int{1})
		_, _, err := comm.RecvSized[int](c, 0, 0, nil)
		wantError(t, err, "not sent by SendSized")

		sized := comm.IsendSized(c, 0, 0, []int32{1, 2})
		_, _, err = comm.RecvSized[int64](c, 0, 0, nil)
		wantError(t, err, "rank 0 sent 4-byte elements, not 8-byte ones")
		return comm.WaitAll(send, sized)
	})
}

func TestResultUsesBuf(t *testing.T) {
	run(t, 3, func(c *comm.Comm) error {
		buf := make([]int, 1, 3)
		got, _, err := comm.Allgatherv(c, []int{c.Rank()}, buf)
		if err == nil && &got[0] != &buf[0] {
			t.Error("Allgatherv allocated though buf had room")
		}
		return err
	})
}

func TestAllreduceGivesAllRanksTheSameBits(t *testing.T) {
	const ranks = 11
	sums := make([]float64, ranks)
	run(t, ranks, func(c *comm.Comm) error {
		mine := sums[c.Rank():][:1]
		mine[0] = math.Pow(-37.1, float64(c.Rank()*7%ranks))
		return comm.Allreduce(c, mine, comm.Sum)
	})
	if slices.Min(sums) != slices.Max(sums) {
		t.Errorf("the sums differ: %v", sums)
	}
}

func TestExscanIdentities(t *testing.T) {
	checkLimits[int8](t, math.MinInt8, math.MaxInt8)
	checkLimits[int64](t, math.MinInt64, math.MaxInt64)
	checkLimits[uint16](t, 0, math.MaxUint16)
	checkLimits(t, float32(math.Inf(-1)), float32(math.Inf(1)))
}

func checkLimits[T comm.Number](t *testing.T, least, greatest T) {
	got := []T{1, 1}
	run(t, 1, func(c *comm.Comm) error {
		return cmp.Or(comm.Exscan(c, got[:1], comm.Max), comm.Exscan(c, got[1:], comm.Min))
	})
	if got[0] != least || got[1] != greatest {
		t.Errorf("%T: got %v, want %v and %v", least, got, least, greatest)
	}
}

func TestSplitOfRange(t *testing.T) {
	run(t, 6, func(c *comm.Comm) error {
		if c.Rank() == 0 {
			return nil
		}
		color := 0
		if c.Rank() == 3 {
			color = -1
		}
		part, err := c.Range(1, 6).Split(color, 0)
		defer part.Free()
		if err != nil || part == nil {
			if err == nil && c.Rank() != 3 {
				t.Errorf("rank %d got no communicator", c.Rank())
			}
			return err
		}
		members, _, err := comm.Allgatherv(part, []int{c.Rank()}, nil)
		if want := []int{1, 2, 4, 5}; !slices.Equal(members, want) {
			t.Errorf("members %v, want %v", members, want)
		}
		return err
	})
}

func TestFreeMakesRoom(t *testing.T) {
	run(t, 2, func(c *comm.Comm) error {
		var last *comm.Comm
		for range 2047 {
			var err error
			if last, err = c.Dup(); err != nil {
				return err
			}
		}
		last.Library().Free() // a view does not own its context
		_, err := c.Dup()
		wantError(t, err, "all 2048 communicators are in use")
		last.Free()
		_, err = c.Dup()
		return err
	})
}

// A synctest bubble fails the test if a goroutine hangs or outlives it.
func TestFailureAtEachOperation(t *testing.T) {
	const ranks = 3
	everything := func(c *comm.Comm) error {
		one, all := make([]int, 1), make([]int, ranks)
		for _, step := range []func() error{
			c.Barrier,
			func() error { return comm.Bcast(c, 1, one) },
			func() error { return comm.Gather(c, 0, one, all) },
			func() error { return comm.Scatter(c, 2, all, one) },
			func() error { return comm.Allgather(c, one, all) },
			func() error { return comm.Alltoall(c, all, make([]int, ranks)) },
			func() error { return comm.Reduce(c, 1, one, comm.Sum) },
			func() error { return comm.Exscan(c, one, comm.Sum) },
			func() error { return comm.ReduceScatter(c, all, one, comm.Sum) },
			func() error { _, err := c.Split(0, 0); return err },
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}
	for victim := range ranks {
		for k, finished := 0, false; !finished; k++ {
			synctest.Test(t, func(t *testing.T) {
				err := local.Run(ranks, func(c *comm.Comm) error {
					if c.Rank() == victim {
						c = comm.New(commtest.FailAt(c.Space(), k))
					}
					return everything(c)
				})
				finished = !errors.Is(err, commtest.ErrInjected)
				if finished && (err != nil || k < 20) {
					t.Errorf("operation %d of rank %d: Run: %v", k, victim, err)
				}
			})
		}
	}
}

// shortTags is a space with the tags of Open MPI over UCX.
type shortTags struct{ comm.Space }

func (shortTags) MaxTag() int { return 1<<23 - 1 }

func TestCommunicatorsFitTheTagsOfTheSpace(t *testing.T) {
	err := local.Run(2, func(c *comm.Comm) error {
		c = comm.New(shortTags{c.Space()})
		for range 63 {
			if _, err := c.Dup(); err != nil {
				return err
			}
		}
		if _, err := c.Dup(); err == nil || !strings.Contains(err.Error(), "all 64 communicators are in use") {
			t.Errorf("the 64th Dup: %v", err)
		}
		return c.Barrier()
	})
	if err != nil {
		t.Error(err)
	}
}
