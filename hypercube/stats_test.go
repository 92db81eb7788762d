package hypercube_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/hypercube"
)

func TestStatsCountBytesAndLengths(t *testing.T) {
	_, classic := sortParts(t, textbookKeys, withPivots(3, 8, 12))
	for rank, keysSent := range []int64{4, 3, 4, 4} {
		if got := classic[rank].BytesSent; got != 4*keysSent {
			t.Errorf("classic: rank %d sent %d bytes, want %d", rank, got, 4*keysSent)
		}
	}
	_, exact := sortParts(t, [][]int16{{5, 4, 3, 2, 1}, {}})
	for rank, bytes := range []int64{4, 0} {
		if s := exact[rank]; s.BytesSent != bytes || s.MeanLen != 2.5 || s.MaxLen != 3 || s.StdDevLen != 0.5 {
			t.Errorf("rank %d: %+v", rank, s)
		}
	}
}

// In a synctest bubble only the delays take time, so the phases add up exactly.
// Rank 0 alone asks for statistics.
func TestStatsAccountForAllTime(t *testing.T) {
	const many = 5000 // too many to be gathered
	for _, test := range []struct {
		name     string
		m, bytes int
		sort     func(*comm.Comm, []int32, hypercube.Option) error
	}{
		{"Sort", many, 4 * many, func(c *comm.Comm, keys []int32, opt hypercube.Option) error {
			_, err := hypercube.Sort(c, keys, opt)
			return err
		}},
		{"Classic", 2, 8, func(c *comm.Comm, keys []int32, opt hypercube.Option) error {
			_, err := hypercube.Sort(c, keys, opt, hypercube.Classic())
			return err
		}},
		{"SortWithIdx", many, 12 * many, func(c *comm.Comm, keys []int32, opt hypercube.Option) error {
			_, _, err := hypercube.SortWithIdx(c, keys, make([]int64, len(keys)), opt)
			return err
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			err := local.Run(2, func(c *comm.Comm) error {
				c = comm.New(commtest.Delay(c.Space(), time.Second, 1))
				if c.Rank() == 1 {
					return test.sort(c, slices.Repeat([]int32{1, 2}, test.m/2), hypercube.Using())
				}
				var s hypercube.Stats
				start := time.Now()
				err := test.sort(c, slices.Repeat([]int32{3, 4}, test.m/2), hypercube.WithStats(&s))
				took := time.Since(start)
				if min(s.Setup, s.Split, s.Exchange) <= 0 || s.Setup+s.Split+s.Exchange != took || s.BytesSent != int64(test.bytes) {
					t.Errorf("%s took %v: %+v", test.name, took, s)
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}
