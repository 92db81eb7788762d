package dirdir

import (
	"cmp"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

// checkRandomChanges has a random rank register, move or remove each id in each
// round. Every rank draws the same changes, and so knows what Lookup should say.
func checkRandomChanges(c *comm.Comm, seed uint64) error {
	const register, update, remove = 0, 1, 2
	r, d := rand.New(rand.NewPCG(seed, 4)), NewDirectory(c)
	ids, want := make([]int64, 64), make([]schedule.Source, 64)
	for i := range ids {
		ids[i], want[i].Rank = int64(r.Uint64())>>r.IntN(64)<<6|int64(i), schedule.Nobody
	}
	for range 3 {
		var mine [3][]int64
		var positions [3][]int
		for _, i := range r.Perm(len(ids)) {
			change, to := register, schedule.Source{Rank: r.IntN(c.Size()), Position: r.IntN(1000)}
			if want[i].Rank != schedule.Nobody {
				change = update + r.IntN(2)
			}
			if to.Rank == c.Rank() {
				mine[change], positions[change] = append(mine[change], ids[i]), append(positions[change], to.Position)
			}
			if want[i] = to; change == remove {
				want[i] = schedule.Source{Rank: schedule.Nobody}
			}
		}
		err := cmp.Or(d.Register(mine[register], positions[register]), d.Update(mine[update], positions[update]), d.Remove(mine[remove]))
		got, err2 := d.Lookup(ids)
		if err := cmp.Or(err, err2, same(got, want)); err != nil {
			return err
		}
	}
	return nil
}

func TestRandomDirectories(t *testing.T) {
	for seed := range uint64(17) {
		if err := faulttest.RunOnAny(1+int(seed), seed, func(c *comm.Comm) error { return checkRandomChanges(c, seed) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
