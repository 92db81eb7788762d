//go:build cgo && (mpi || mpich)

package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/measure/nas"
	"github.com/lanesort/lanesort/internal/measure/sortcases"
	"github.com/lanesort/lanesort/internal/ranks/mailbox"
	"github.com/lanesort/lanesort/internal/testing/misuse"
	"github.com/lanesort/lanesort/schedule"
)

func init() {
	jobs["everything"] = func() error {
		err := Run(func(c *comm.Comm) error {
			for _, check := range []func(*comm.Comm) error{conforms, sorts, exchanges, allocatesNothing} {
				if err := check(c); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := Run(conforms); err == nil || !strings.Contains(err.Error(), "cannot start twice") {
			return errors.Join(errors.New("a second Run was not refused"), err)
		}
		return nil
	}
	jobs["small chunks"] = func() error {
		chunkBytes = 4096 // the suite has messages just below, at and above it
		return Run(func(c *comm.Comm) error { return cmp.Or(conforms(c), exchanges(c)) })
	}
	jobs["misuse"] = func() error { return Run(misuse.All) }
	jobs["steps"] = func() error {
		patience = 2 * time.Millisecond // so hundreds of mistakes are quick, and right calls make claims too
		return Run(func(c *comm.Comm) error {
			return cmp.Or(misuse.DifferentSteps(c), misuse.SlowPartners(c, 20*patience), misuse.SenderReturns(c))
		})
	}
	jobs["drift"] = func() error {
		patience = 50 * time.Millisecond // in which a rank gets far ahead
		return Run(func(c *comm.Comm) error {
			return cmp.Or(misuse.FarAhead(c), misuse.DifferentEarlierStep(c), misuse.DifferentPolledSteps(c),
				misuse.DifferentOnARange(c), misuse.ManyUnderWay(c))
		})
	}
	jobs["a sender returns"] = func() error { return Run(misuse.SenderReturns) }
	jobs["slow rank"] = func() error { return Run(waitsForSlowRank) }
	jobs["nil dereference"] = func() error { return Run(recoversFromNil) }
	jobs["reordered and unbuffered"] = func() error {
		return Run(func(c *comm.Comm) error {
			return sorts(comm.New(commtest.Unbuffered(commtest.Delay(c.Space(), 10*time.Microsecond, 1))))
		})
	}
	jobs["huge message"] = func() error { return Run(sendsHugeMessage) }

	jobs["error"] = onRankOne(func(*comm.Comm) error { return errors.New("out of luck") })
	jobs["panic"] = onRankOne(func(*comm.Comm) error { panic("out of luck") })
	jobs["kill"] = onRankOne(func(*comm.Comm) error { return killSelf() })
	jobs["kill in a sort"] = func() error {
		return Run(func(c *comm.Comm) error {
			if c.Rank() == 1 {
				c = comm.New(commtest.FailAt(c.Space(), 12))
			}
			err := sorts(c)
			if errors.Is(err, commtest.ErrInjected) {
				return killSelf()
			}
			return err
		})
	}
	for name, wait := range waitsForRankOne {
		jobs["left during "+name] = func() error {
			return Run(func(c *comm.Comm) error {
				if c.Rank() == 1 {
					return nil
				}
				return wait(c)
			})
		}
	}
	jobs["all others left"] = func() error {
		return Run(func(c *comm.Comm) error {
			if c.Rank() != 1 {
				return nil
			}
			_, _, err := comm.RecvSized[int](c, comm.AnySource, 0, nil)
			return err
		})
	}
	jobs["dropped request"] = onRankOne(func(c *comm.Comm) error {
		comm.Irecv(c, 0, 0, make([]byte, 1<<20))
		runtime.GC()
		return nil
	})
}

func killSelf() error {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return err
	}
	return self.Kill()
}

// onRankOne returns a job in which the other ranks wait for rank 1 in vain.
func onRankOne(body func(*comm.Comm) error) func() error {
	return func() error {
		return Run(func(c *comm.Comm) error {
			if c.Rank() == 1 {
				return body(c)
			}
			return comm.Recv(c, 1, 0, make([]byte, 1))
		})
	}
}

// waitsForSlowRank must not take a rank that is slow, or has done its part, for one that is missing.
func waitsForSlowRank(c *comm.Comm) error {
	switch c.Rank() {
	case 0:
		done, unread := comm.Irecv(c, 2, 1, []int{0}), comm.Isend(c, 1, 0, make([]byte, 1<<20))
		_, _, err := comm.RecvSized[int](c, comm.AnySource, 0, nil)
		return cmp.Or(err, comm.WaitAll(done, unread))
	case 1:
		time.Sleep(mailbox.Patience * 3 / 2)
		return cmp.Or(comm.SendSized(c, 0, 0, []int{1}), comm.Recv(c, 0, 0, make([]byte, 1<<20)))
	default:
		return comm.Send(c, 0, 1, []int{2})
	}
}

var nowhere *int

func recoversFromNil(*comm.Comm) (err error) {
	defer func() {
		if recover() != nil {
			err = nil
		}
	}()
	return fmt.Errorf("read %d through a nil pointer", *nowhere)
}

func conforms(c *comm.Comm) error { return commtest.TestSpace(c.Space()) }

func sorts(c *comm.Comm) error {
	for _, input := range sortcases.All {
		parts := input.Parts(c.Size(), 3000)
		want, wantIdx := sortcases.SortedWithIdx(parts)
		keys, err := hypercube.Sort(c, sortcases.Clone(parts)[c.Rank()])
		if err := cmp.Or(err, sortcases.Same(keys, want[c.Rank()])); err != nil {
			return fmt.Errorf("Sort, %s: %w", input.Name, err)
		}
		keys, idx, err := hypercube.SortWithIdx(c, parts[c.Rank()], sortcases.Positions(parts)[c.Rank()])
		if err := cmp.Or(err, sortcases.Same(keys, want[c.Rank()]), sortcases.Same(idx, wantIdx[c.Rank()])); err != nil {
			return fmt.Errorf("SortWithIdx, %s: %w", input.Name, err)
		}
	}
	return nas.S.Verify(c, func(keys []int32) error { return countingsort.Sort(c, keys) })
}

// exchanges builds schedules with both front ends, for messages too long for an
// MPI to buffer.
func exchanges(c *comm.Comm) error {
	const each = 20_000
	n := int64(each * c.Size())
	src, dst := make([]int64, each), make([]int64, each)
	for i := range each {
		src[i], dst[i] = int64(i*c.Size()+c.Rank()), n-1-int64(c.Rank()*each+i)
	}
	mapped, err := dirdir.NewMap(c, src, dst)
	if err != nil {
		return err
	}
	got := make([]int64, each)
	// Every rank wants something of rank 0, whose array is too short.
	if schedule.Gather(mapped, src[:each-1+min(c.Rank(), 1)], got) == nil {
		return errors.New("a Gather from too short an array succeeded")
	}
	if err := cmp.Or(schedule.Gather(mapped, src, got), sortcases.Same(got, dst)); err != nil {
		return fmt.Errorf("NewMap: %w", err)
	}

	m, err := datamap.Irregular(c, n, src)
	if err != nil {
		return err
	}
	locals, s, err := m.Localize(slices.Concat(dst, dst))
	if err != nil {
		return err
	}
	counts := make([]int, each+s.Wanted())
	for _, i := range locals {
		counts[i]++
	}
	return cmp.Or(schedule.Scatter(s, counts[each:], counts[:each], comm.Sum), sortcases.Same(counts[:each], slices.Repeat([]int{2}, each)))
}

func allocatesNothing(c *comm.Comm) error {
	previous, next := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	out, in := make([]float64, 1000), make([]float64, 1000)
	var err error
	allocs := testing.AllocsPerRun(200, func() {
		err = cmp.Or(err, comm.WaitAll(comm.Irecv(c, previous, 0, in), comm.Isend(c, next, 0, out)))
	})
	if err == nil && allocs != 0 {
		return fmt.Errorf("an exchange allocates %v times", allocs)
	}
	return err
}

// sendsHugeMessage sends a length that wraps round to 4096 in 32 bits.
func sendsHugeMessage(c *comm.Comm) error {
	const words, page = (1<<32 + 4096) / 8, 4096 / 8
	data := make([]int64, words)
	if c.Rank() == 0 {
		for i := 0; i < words; i += 1000 * page { // the rest stays unmapped
			data[i] = int64(i)
		}
		data[words-1] = -1
		return comm.Send(c, 1, 0, data)
	}
	if err := comm.Recv(c, 0, 0, data); err != nil {
		return err
	}
	for i := 0; i < words; i += 1000 * page {
		if data[i] != int64(i) {
			return fmt.Errorf("word %d is %d", i, data[i])
		}
	}
	return sortcases.Same(data[words-1:], []int64{-1})
}
