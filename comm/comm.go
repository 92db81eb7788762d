// Package comm passes typed messages between ranks, and runs collective
// operations on them, over any [Space]. Package local provides ranks as
// goroutines, and package mpi as MPI processes.
//
// Elements travel as their bytes, so a type that holds pointers is refused and
// all ranks must share a byte order and a word size. No length is limited to
// 32 bits.
//
// # Collectives
//
// Every rank of a communicator must make the same collective calls in the same
// order. Each call starts with a round in which the ranks compare their calls.
// If one rank is in another collective, or its arguments are wrong or differ from
// the others' where they must not, all ranks get a [RankError], nothing is
// written, and the communicator stays usable. Any other error of a collective
// comes from the space, and the rank should return it, which ends the job.
//
// A collective whose name ends in v takes a different length from each rank.
// It returns its result in the storage of its buf argument if that has the
// capacity, and allocates otherwise; buf may be nil.
package comm

import "fmt"

// MaxTag is the greatest tag that a message can have. The least is 0.
const MaxTag = 1<<tagBits - 1

// A tag in the space is made of a context, a lane and the caller's tag. The
// context is on top so that a few communicators fit an MPI with short tags.
const (
	tagBits     = 15
	laneBits    = 2
	contextBits = 11
)

// A lane keeps one kind of traffic apart from the others on a communicator.
type lane int

const (
	userLane lane = iota
	libraryLane
	privateLane // tag 0 for collectives, and the others for the module's own packages
	// The fourth lane is left to commtest.Unbuffered.
)

// A Comm is one rank's handle on a group of ranks.
//
// It is for one goroutine at a time, together with its views from
// [Comm.Range] and [Comm.Library]. Give each further goroutine a [Comm.Dup].
type Comm struct {
	*group
	lane lane // of point-to-point messages

	first, size int // the part of the context's ranks that is in view
	rank        int // counted from first
	view        bool
}

// A group is what a communicator shares with its views.
type group struct {
	space    Space
	contexts *contextSet // shared by all communicators on space
	context  int         // keeps this communicator's messages from others'
	members  []int       // the context's ranks in space; nil if they are the same
}

// New returns the communicator of all the ranks of s. It takes over the tags
// of s, so use only one such communicator at a time.
func New(s Space) *Comm {
	return &Comm{group: &group{space: s, contexts: newContextSet()}, size: s.Size(), rank: s.Rank()}
}

// Rank returns the caller's number, in [0, Size).
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.size }

// Space returns the whole space that c is built on, so that it can be wrapped
// or tested.
func (c *Comm) Space() Space { return c.space }

// Range returns a view of ranks lo to hi-1, numbered from 0. It panics unless
// the caller is one of them. Unlike [Comm.Split] it sends nothing and needs no
// Free, but it shares c's tags, and ranks that are in two views must order
// their collective calls on both alike.
func (c *Comm) Range(lo, hi int) *Comm {
	if lo < 0 || lo > c.rank || hi <= c.rank || hi > c.size {
		panic(fmt.Sprintf("comm: Range(%d, %d) on rank %d of %d", lo, hi, c.rank, c.size))
	}
	v := *c
	v.first, v.size, v.rank, v.view = c.first+lo, hi-lo, c.rank-lo, true
	return &v
}

// Library returns the view of c for packages that are handed c by a program.
// Its messages never meet those that the program sends on c, or lanesort's own.
//
// Such a package checks its input once, with [Comm.Agree]. Collectives on the
// view therefore spend no round on comparing arguments, and report bad ones
// only on the rank that passed them.
func (c *Comm) Library() *Comm { return c.onLane(libraryLane) }

// private is like Library, for the module's own packages.
func (c *Comm) private() *Comm { return c.onLane(privateLane) }

func (c *Comm) onLane(l lane) *Comm {
	v := *c
	v.lane, v.view = l, true
	return &v
}

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error { return c.agree(call{Name: named("Barrier")}, nil, nil) }

// isWholeSpace reports whether c may use the space's own collectives. They
// have no tags, so a duplicate may not.
func (c *Comm) isWholeSpace() bool { return c.context == 0 && c.size == c.space.Size() }

func (c *Comm) spaceRank(rank int) int {
	if c.members == nil {
		return c.first + rank
	}
	return c.members[c.first+rank]
}

func (c *Comm) spaceTag(l lane, tag int) int { return spaceTag(c.context, l, tag) }

func spaceTag(context int, l lane, tag int) int { return (context<<laneBits|int(l))<<tagBits | tag }
