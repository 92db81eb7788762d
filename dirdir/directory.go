package dirdir

import (
	"errors"
	"fmt"
	"math/bits"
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
	group   grouping
	entries map[int64]schedule.Source
	serial  int64 // tells it from other directories, once it has held ids
}

// NewDirectory returns the caller's part of an empty directory.
func NewDirectory(c *comm.Comm) *Directory {
	group := byBucket(c.Size(), func(ids []int64) []int { return hashBuckets(ids, c.Size()) })
	return &Directory{c: ranks.Private(c), group: group, entries: map[int64]schedule.Source{}}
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
	sorted, places := distinct.Firsts(f, ids)
	for i := 0; positions != nil && i < len(places); i++ {
		places[i] = positions[places[i]]
	}
	b, err := newBucket(d.c, f, sorted, places, d.group)
	if err != nil {
		return err
	}

	problem = d.checkKnown(verb, b.ids, b.owners, known)
	if first, later, ok := findRepeat(f, b.ids); ok {
		problem = fmt.Errorf("dirdir: rank %d %s id %d, and so does rank %d", b.owners[first], verb, b.ids[first], b.owners[later])
	}
	if err := d.agree(problem); err != nil {
		return err
	}
	if d.serial == 0 {
		if d.serial, err = ranks.NewSerial(d.c); err != nil {
			return err
		}
	}
	for i, id := range b.ids {
		d.entries[id] = schedule.Source{Rank: b.owners[i], Position: b.positions[i]}
	}
	return nil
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
	sorted, places := distinct.Firsts(f, ids)
	r, arrived, err := ranks.Deliver(d.c, f, sorted, d.group(sorted, places))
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
	find := func(asked []int64) []schedule.Source {
		answers := scratch.Borrow[schedule.Source](f, len(asked))
		for i, id := range asked {
			var found bool
			if answers[i], found = d.entries[id]; !found {
				answers[i].Rank = schedule.Nobody
			}
		}
		return answers
	}
	sources := make([]schedule.Source, len(ids))
	if err := newQuery(f, ids).ask(d.c, f, d.group, find, sources); err != nil {
		return nil, err
	}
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

// hashBuckets spreads any ids, since those to come are unknown.
func hashBuckets(ids []int64, buckets int) []int {
	assigned := make([]int, len(ids))
	for i, id := range ids {
		hi, lo := bits.Mul64(uint64(id), 0x9e3779b97f4a7c15)
		bucket, _ := bits.Mul64((hi^lo)*0xd6e8feb86659fd93, uint64(buckets))
		assigned[i] = int(bucket)
	}
	return assigned
}
