package datamap_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/internal/testing/faulttest"
	"github.com/lanesort/lanesort/schedule"
)

func same[T comparable](what string, got, want []T) error {
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s: got %v, want %v", what, got, want)
	}
	return nil
}

// randomMap returns a map of some kind, and the elements that the caller should
// own. All ranks must draw from equal generators.
func randomMap(c *comm.Comm, n int, r *rand.Rand) (m *datamap.Map, owned []int64, err error) {
	p, block, owners := c.Size(), 1+r.IntN(7), make([]int, n)
	for i := range owners {
		owners[i] = r.IntN(1 + r.IntN(p))
	}
	kind := r.IntN(5)
	if kind == 3 {
		slices.Sort(owners)
	}
	for i, owner := range owners {
		if []int{i / ((n + p - 1) / p), i % p, i / block % p, owner, owner}[kind] == c.Rank() {
			owned = append(owned, int64(i))
		}
	}
	switch kind {
	case 0:
		m, err = datamap.Block(c, int64(n))
	case 1:
		m, err = datamap.Cyclic(c, int64(n))
	case 2:
		m, err = datamap.BlockCyclic(c, int64(n), int64(block))
	case 3:
		m, err = datamap.Blocks(c, len(owned))
	default:
		slices.Reverse(owned)
		m, err = datamap.Irregular(c, int64(n), owned)
	}
	return m, owned, err
}

func checkNumbering(m *datamap.Map, n int, owned []int64) error {
	var globals []int64
	for i := range m.Len() {
		globals = append(globals, m.Global(i))
	}
	for global := int64(-1); global <= int64(n); global++ {
		if i, ok := m.Local(global); ok != slices.Contains(owned, global) || ok && owned[i] != global {
			return fmt.Errorf("Local(%d) is %d, %v", global, i, ok)
		}
	}
	return cmp.Or(same("Global", globals, owned), same("GlobalLen", []int64{m.GlobalLen()}, []int64{int64(n)}))
}

// checkLoops runs y[i] = x[refs[i]] with x[g] = g, and then x[refs[i]]++.
func checkLoops(c *comm.Comm, m *datamap.Map, owned []int64, refs [][]int64) error {
	mine := refs[c.Rank()]
	locals, s, err := m.LocalizeAll(mine[:len(mine)/3], mine[len(mine)/3:])
	if err != nil {
		return err
	}
	x := append(slices.Clone(owned), make([]int64, s.Wanted())...)
	if err := schedule.Gather(s, x[:m.Len()], x[m.Len():]); err != nil {
		return err
	}
	ghosts := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(mine))), func(g int64) bool { return slices.Contains(owned, g) })
	var y []int64
	counts := make([]int64, len(x))
	for _, i := range slices.Concat(locals...) {
		y = append(y, x[i])
		counts[i]++
	}
	want := make([]int64, m.Len())
	for _, global := range slices.Concat(refs...) {
		if i := slices.Index(owned, global); i >= 0 {
			want[i]++
		}
	}
	return cmp.Or(schedule.Scatter(s, counts[m.Len():], counts[:m.Len()], comm.Sum),
		same("Ghosts", m.Ghosts(mine), ghosts), same("ghosts", x[m.Len():], ghosts), same("gathered", y, mine), same("scattered", counts[:m.Len()], want))
}

func checkRandomMaps(c *comm.Comm, seed uint64) error {
	r := rand.New(rand.NewPCG(seed, 1))
	n, refs := r.IntN(4)*r.IntN(50), make([][]int64, c.Size())
	for rank := range refs {
		for range min(n, 1) * r.IntN(40) {
			refs[rank] = append(refs[rank], int64(r.IntN(n)))
		}
	}
	from, owned, err := randomMap(c, n, r)
	if err != nil {
		return err
	}
	to, want, err := randomMap(c, n, r)
	if err != nil {
		return err
	}
	s, err := datamap.Remap(from, to)
	if err != nil {
		return err
	}
	moved := make([]int64, to.Len())
	if err := cmp.Or(schedule.Gather(s, owned, moved), same("remapped", moved, want), checkNumbering(from, n, owned)); err != nil {
		return err
	}
	sources, err := from.Locate(owned)
	for i, source := range sources {
		if source != (schedule.Source{Rank: c.Rank(), Position: i}) {
			return fmt.Errorf("element %d is located at %v", owned[i], source)
		}
	}
	return cmp.Or(err, checkLoops(c, from, owned, refs), checkMissing(from, refs[c.Rank()]))
}

// checkMissing puts a -1 after each reference, which must change nothing else.
func checkMissing(m *datamap.Map, refs []int64) error {
	plain, s, err := m.Localize(refs)
	if err != nil {
		return err
	}
	holed, want := []int64{-1}, []int{-1}
	for i, global := range refs {
		holed, want = append(holed, global, -1), append(want, plain[i], -1)
	}
	got, holedSchedule, err := m.AllowMissing().Localize(holed)
	if err != nil {
		return err
	}
	return cmp.Or(same("locals", got, want), same("Ghosts", m.AllowMissing().Ghosts(holed), m.Ghosts(refs)),
		same("Wanted", []int{holedSchedule.Wanted()}, []int{s.Wanted()}))
}

func TestRandomMaps(t *testing.T) {
	for seed := range uint64(102) {
		if err := faulttest.RunOnAny(1+int(seed%17), seed, func(c *comm.Comm) error { return checkRandomMaps(c, seed) }); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestFaults(t *testing.T) {
	faulttest.Check(t, 2, func(c *comm.Comm) error {
		m, err := datamap.Cyclic(c, 4)
		if err != nil {
			return err
		}
		return checkLoops(c, m, []int64{int64(c.Rank()), int64(2 + c.Rank())}, [][]int64{{3, 0, 3}, {2}})
	})
}

func TestBadInputIsAnErrorOnEveryRank(t *testing.T) {
	err := local.Run(3, func(c *comm.Comm) error {
		odd := int64(c.Rank() / 2) // 1 on the last rank
		six, err := datamap.Block(c, 6)
		seven, err2 := datamap.Block(c, 7)
		if err := cmp.Or(err, err2); err != nil {
			return err
		}
		second := func(_ *datamap.Map, err error) error { return err }
		_, _, outside := six.Localize([]int64{0, 5 + odd})
		_, _, negative := six.Localize([]int64{odd * math.MinInt64})
		_, _, belowMissing := six.AllowMissing().Localize([]int64{-1 - odd})
		_, _, notAllowed := six.Localize([]int64{-odd})
		_, unequal := datamap.Remap(six, seven)
		for _, test := range []struct {
			err  error
			want string
		}{
			{outside, "rank 2: datamap: index 6, at position 1, is not in [0, 6)"},
			{negative, "rank 2: datamap: index -9223372036854775808"},
			{belowMissing, "rank 2: datamap: index -2"},
			{notAllowed, "rank 2: datamap: index -1"},
			{unequal, "Remap of 6 elements"},
			{second(datamap.Block(c, 6+odd)), "rank 2: datamap: its array has 7 elements, but rank 0's has 6"},
			{second(datamap.Block(c, -1)), "-1 elements"},
			{second(datamap.BlockCyclic(c, 6, 2+odd)), "rank 2: datamap: its blocks have 3"},
			{second(datamap.BlockCyclic(c, 6, 0)), "blocks of 0"},
			{second(datamap.Blocks(c, int(-odd))), "rank 2: datamap: a block of -1"},
			{second(datamap.Irregular(c, 3, []int64{int64(c.Rank()) + odd})), "rank 2: datamap: index 3"},
			{second(datamap.Irregular(c, 3, []int64{int64(c.Rank()) - odd})), "rank 1 registers id 1, and so does rank 2"},
			{second(datamap.Irregular(c, 4, []int64{int64(c.Rank()) + odd})), "no rank owns index 2"},
		} {
			if !strings.Contains(fmt.Sprint(test.err), test.want) {
				return fmt.Errorf("got %w, want %q", test.err, test.want)
			}
		}
		return checkRandomMaps(c, 5)
	})
	if err != nil {
		t.Error(err)
	}
}
