package dirdir

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/schedule"
)

// A Directory records the owner and the position of ids, for as long as they
// are needed. Each rank keeps about an equal share of the entries.
//
// Its methods are collective; a rank with nothing to say passes no ids. Bad
// input on one rank is an error on all, and changes nothing.
type Directory struct {
	c       *comm.Comm
	entries map[int64]schedule.Source
}

// NewDirectory returns the caller's part of an empty directory.
func NewDirectory(c *comm.Comm) *Directory { return &Directory{c, map[int64]schedule.Source{}} }

// Register records that the caller holds each ids[i] at positions[i], or at i
// if positions is nil. No id may be registered already, or be given twice.
func (d *Directory) Register(ids []int64, positions []int) error {
	return d.set("registers", ids, positions, false)
}

// Update is like [Directory.Register], for ids that have moved, whoever held
// them before. They must be registered.
func (d *Directory) Update(ids []int64, positions []int) error {
	return d.set("updates", ids, positions, true)
}

func (d *Directory) set(verb string, ids []int64, positions []int, known bool) error {
	l := newList(ids)
	var problem error
	if positions != nil && len(positions) != len(ids) {
		problem = fmt.Errorf("dirdir: it %s %d ids with %d positions", verb, len(ids), len(positions))
	} else if len(l.repeats) > 0 {
		problem = fmt.Errorf("dirdir: it %s id %d twice", verb, ids[l.repeats[0][0]])
	}
	if err := d.c.Agree(problem); err != nil {
		return err
	}
	r, arrived, err := l.deliver(d.c, d.bucketsOf)
	if err != nil {
		return err
	}
	for i := 0; positions != nil && i < len(l.first); i++ {
		l.first[i] = positions[l.first[i]]
	}
	arrivedPositions, err := forward(r, l.first)
	if err != nil {
		return err
	}

	owners := BucketOwners(r.senders, r.received)
	problem = d.checkKnown(verb, arrived, owners, known)
	if repeats := newList(arrived).repeats; len(repeats) > 0 {
		later, first := repeats[0][0], repeats[0][1]
		problem = fmt.Errorf("dirdir: rank %d %s id %d, and so does rank %d", owners[first], verb, arrived[first], owners[later])
	}
	if err := d.agree(problem); err != nil {
		return err
	}
	for i, id := range arrived {
		d.entries[id] = schedule.Source{Rank: owners[i], Position: arrivedPositions[i]}
	}
	return nil
}

// Remove forgets ids, whoever holds them. They must be registered.
func (d *Directory) Remove(ids []int64) error {
	r, arrived, err := newList(ids).deliver(d.c, d.bucketsOf)
	if err != nil {
		return err
	}
	if err := d.agree(d.checkKnown("removes", arrived, BucketOwners(r.senders, r.received), true)); err != nil {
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
	l := newList(ids)
	r, asked, err := l.deliver(d.c, d.bucketsOf)
	if err != nil {
		return nil, err
	}
	answers := make([]schedule.Source, len(asked))
	for i, id := range asked {
		var found bool
		if answers[i], found = d.entries[id]; !found {
			answers[i].Rank = schedule.Nobody
		}
	}
	return l.sources(r, answers)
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

// bucketsOf hashes, since the ids to come are unknown.
func (d *Directory) bucketsOf(ids []int64) []int {
	assigned := make([]int, len(ids))
	for i, id := range ids {
		hi, lo := bits.Mul64(uint64(id), 0x9e3779b97f4a7c15)
		bucket, _ := bits.Mul64((hi^lo)*0xd6e8feb86659fd93, uint64(d.c.Size()))
		assigned[i] = int(bucket)
	}
	return assigned
}
