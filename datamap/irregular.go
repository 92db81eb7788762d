package datamap

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/dirdir"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/schedule"
)

// Irregular gives each rank the elements that it lists, numbered in that order.
// Every index from 0 to n-1 must be listed exactly once. The map is kept in a
// [dirdir.Directory], so no rank holds all of it.
func Irregular(c *comm.Comm, n int64, owned []int64) (*Map, error) {
	c, err := open(c, "datamap.Irregular", n, 1, checkRange(owned, 0, n))
	if err != nil {
		return nil, err
	}
	d := irregular{globals: slices.Clone(owned), locals: make(map[int64]int, len(owned)), directory: dirdir.NewDirectory(c)}
	if d.serial, err = ranks.NewSerial(c); err != nil {
		return nil, err
	}
	if err := d.directory.Register(owned, nil); err != nil {
		return nil, err
	}
	total := []int64{int64(len(owned))}
	if err := comm.Allreduce(c, total, comm.Sum); err != nil {
		return nil, err
	}
	if total[0] < n {
		return nil, d.findUnowned(c, total[0], n)
	}
	for local, global := range owned {
		d.locals[global] = local
	}
	return newMap(c, n, int64(len(owned)), d)
}

type irregular struct {
	globals   []int64
	locals    map[int64]int
	directory *dirdir.Directory
	serial    int64
}

func (d irregular) String() string { return fmt.Sprint("in irregular map ", d.serial) }

func (d irregular) global(local int) int64 { return d.globals[local] }

func (d irregular) local(global int64) (int, bool) {
	local, owned := d.locals[global]
	return local, owned
}

func (d irregular) locate(_ *scratch.Frame, globals []int64) ([]schedule.Source, error) {
	return d.directory.Lookup(globals)
}

// findUnowned returns the error that names the least index that nobody listed.
// It is at most the number that were listed.
func (d irregular) findUnowned(c *comm.Comm, listed, n int64) error {
	var candidates []int64
	for global := int64(c.Rank()); global <= listed; global += int64(c.Size()) {
		candidates = append(candidates, global)
	}
	sources, err := d.directory.Lookup(candidates)
	if err != nil {
		return err
	}
	least := []int64{n}
	if i := slices.IndexFunc(sources, func(s schedule.Source) bool { return s.Rank == schedule.Nobody }); i >= 0 {
		least[0] = candidates[i]
	}
	if err := comm.Allreduce(c, least, comm.Min); err != nil {
		return err
	}
	return fmt.Errorf("datamap: no rank owns index %d; they list %d of %d", least[0], listed, n)
}
