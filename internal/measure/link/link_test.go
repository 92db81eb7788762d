package link

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/commtest"
	"github.com/lanesort/lanesort/comm/local"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// In a synctest bubble only the delays take time.
func TestAllRanksFindTheDelay(t *testing.T) {
	const mostDelay = time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		var found [3]*profiles.Network
		err := local.Run(len(found), func(c *comm.Comm) (err error) {
			found[c.Rank()], err = Measure(comm.New(commtest.Delay(c.Space(), mostDelay, 1)))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		for rank, n := range found {
			if latency := time.Duration(n.LatencyNanoseconds); *n != *found[0] || latency < mostDelay/10 || latency > 3*mostDelay {
				t.Errorf("rank %d found %+v, and rank 0 %+v", rank, n, found[0])
			}
		}
	})
}
