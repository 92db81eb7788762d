package dirdir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/distinct"
	"github.com/lanesort/lanesort/schedule"
)

// A Directory records the owner and the position of ids, for as long as they
// are needed. Each rank keeps about an equal share of the entries.
//
// Its methods are collective; a rank with nothing to say passes no ids. Bad
// input on one rank is an error on all, and changes nothing.
type Directory struct {
	c       *comm.Comm
	buckets bucketing
	entries map[int64]schedule.Source
	serial  int64 // tells it from other directories, once it has held ids
}

// NewDirectory returns the caller's part of an empty directory.
func NewDirectory(c *comm.Comm) *Directory {
	return &Directory{c: ranks.Private(c), buckets: byHash(c.Size()), entries: map[int64]schedule.Source{}}
}

// open starts one of the methods.
func (d *Directory) open(method string, problem error) error {
	which := "a new directory"
	if d.serial != 0 {
		which = fmt.Sprint("directory ", d.serial)
	}
	_, err := ranks.Open(d.c, "dirdir.Directory."+method, problem, ranks.Does("uses %s", which))
	return err
}

// Register records that the caller holds each ids[i] at positions[i], or at i
// if positions is nil. No id may be registered already, or be given twice.
func (d *Directory) Register(ids []int64, positions []int) error {
	return d.set("Register", "registers", ids, positions, false)
}

// Update is like [Directory.Register], for ids that have moved, whoever held
// them before. They must be registered.
func (d *Directory) Update(ids []int64, positions []int) error {
	return d.set("Update", "updates", ids, positions, true)
}

func (d *Directory) set(method, verb string, ids []int64, positions []int, known bool) error {
	f := scratch.OpenFrame()
	defer f.Close()
	var problem error
	if positions != nil && len(positions) != len(ids) {
		problem = fmt.Errorf("dirdir: it %s %d ids with %d positions", verb, len(ids), len(positions))
	} else if len(positions) > 0 && slices.Min(positions) < 0 {
		problem = fmt.Errorf("dirdir: it %s an id at position %d", verb, slices.Min(positions))
	} else if first, _, ok := findRepeat(f, ids); ok {
		problem = fmt.Errorf("dirdir: it %s id %d twice", verb, ids[first])
	}
	if err := d.open(method, problem); err != nil {
		return err
	}
	if positions == nil {
		positions = distinct.Identity(f, len(ids))
	}
	g := groupByBucket(f, ids, d.buckets)
	route, arrived, err := d.report(f, g, ids)
	if err != nil {
		return err
	}
	owners := ownersOf(f, route)
	places, err := ranks.Forward(d.c, f, route, ranks.Group(f, g, positions).Data)
	if err != nil {
		return err
	}

	problem = d.checkKnown(verb, arrived, owners, known)
	if first, later, ok := findRepeat(f, arrived); ok {
		problem = fmt.Errorf("dirdir: rank %d %s id %d, and so does rank %d", owners[first], verb, arrived[first], owners[later])
	}
	if err := d.agree(problem); err != nil {
		return err
	}
	if d.serial == 0 {
		if d.serial, err = ranks.NewSerial(d.c); err != nil {
			return err
		}
	}
	for i, id := range arrived {
		d.entries[id] = schedule.Source{Rank: owners[i], Position: places[i]}
	}
	return nil
}

// report sends ids to their buckets. It returns their route, and those that arrive.
func (d *Directory) report(f *scratch.Frame, g ranks.Grouping, ids []int64) (ranks.Route, []int64, error) {
	in, err := ranks.Deliver(d.c, f, ranks.Group(f, g, ids))
	if err != nil {
		return ranks.Route{}, nil, err
	}
	return ranks.Route{Out: ranks.Parts(g.Counts), In: ranks.Parts(in[0].Counts)}, in[0].Data, nil
}

// findRepeat returns two places that hold one id, if there are any.
func findRepeat(f *scratch.Frame, ids []int64) (first, later int, ok bool) {
	if distinct.All(f, ids) {
		return 0, 0, false
	}
	for seen := map[int64]int{}; ; later++ {
		if first, ok = seen[ids[later]]; ok {
			return first, later, true
		}
		seen[ids[later]] = later
	}
}

// Remove forgets ids, whoever holds them. They must be registered.
func (d *Directory) Remove(ids []int64) error {
	if err := d.open("Remove", nil); err != nil {
		return err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	ids = newQuery(f, ids, d.c.Size()).ids
	r, arrived, err := d.report(f, groupByBucket(f, ids, d.buckets), ids)
	if err != nil {
		return err
	}
	if err := d.agree(d.checkKnown("removes", arrived, ownersOf(f, r), true)); err != nil {
		return err
	}
	for _, id := range arrived {
		delete(d.entries, id)
	}
	return nil
}

// Lookup returns where each id is, ready for [schedule.New]. The rank of one
// that is not registered is [schedule.Nobody].
func (d *Directory) Lookup(ids []int64) ([]schedule.Source, error) {
	if err := d.open("Lookup", nil); err != nil {
		return nil, err
	}
	f := scratch.OpenFrame()
	defer f.Close()
	q := newQuery(f, ids, d.c.Size())
	g := groupByBucket(f, q.ids, d.buckets)
	in, err := ranks.Deliver(d.c, f, ranks.Group(f, g, q.ids))
	if err != nil {
		return nil, err
	}
	found := ranks.Column[schedule.Source]{Data: scratch.Borrow[schedule.Source](f, len(in[0].Data)), Counts: in[0].Counts}
	for i, id := range in[0].Data {
		var known bool
		if found.Data[i], known = d.entries[id]; !known {
			found.Data[i].Rank = schedule.Nobody
		}
	}
	answers := ranks.Column[schedule.Source]{Data: scratch.Borrow[schedule.Source](f, len(q.ids)), Counts: g.Counts}
	if err := ranks.Reply(d.c, found, answers); err != nil {
		return nil, err
	}
	sources := make([]schedule.Source, len(ids))
	copy(sources, inCallersOrder(f, q, ranks.Ungroup(f, g, answers.Data)))
	return sources, nil
}

func (d *Directory) checkKnown(verb string, ids []int64, senders []int, want bool) error {
	for i, id := range ids {
		if entry, known := d.entries[id]; known && !want {
			return fmt.Errorf("dirdir: rank %d %s id %d, which rank %d has registered", senders[i], verb, id, entry.Rank)
		} else if !known && want {
			return fmt.Errorf("dirdir: rank %d %s id %d, which is not registered", senders[i], verb, id)
		}
	}
	return nil
}

// agree shares an error that a bucket found. It names the rank at fault, which
// the bucket's own would only obscure.
func (d *Directory) agree(problem error) error {
	err := d.c.Agree(problem)
	if found, ok := errors.AsType[*comm.RankError](err); ok {
		return found.Err
	}
	return err
}
