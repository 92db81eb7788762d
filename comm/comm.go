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
// comes from the space, or says that the ranks differ in the steps of a schedule.
// The rank should return it, which ends the job.
//
// A collective whose name ends in v takes a different length from each rank.
// It returns its result in the storage of its buf argument if that has the
// capacity, and allocates otherwise; buf may be nil.
package comm

import (
	"fmt"

	"github.com/lanesort/lanesort/internal/ranks/wire"
)

// MaxTag is the greatest tag that a message can have. The least is 0.
const MaxTag = 1<<wire.TagBits - 1

// A Comm is one rank's handle on a group of ranks.
//
// It is for one goroutine at a time, together with its views from
// [Comm.Range] and [Comm.Library]. Give each further goroutine a [Comm.Dup].
type Comm wire.View

func (c *Comm) view() *wire.View { return (*wire.View)(c) }

// A transport is a space as package wire sees it.
type transport struct{ space Space }

func (t transport) Send(dst, tag int, data []byte) wire.Request { return t.space.Send(dst, tag, data) }
func (t transport) Recv(src, tag int, buf []byte) wire.Request  { return t.space.Recv(src, tag, buf) }

// New returns the communicator of all the ranks of s. It takes over the tags
// of s, so use only one such communicator at a time.
func New(s Space) *Comm { return (*Comm)(wire.New(transport{s}, s.Rank(), s.Size())) }

// Rank returns the caller's number, in [0, Size).
func (c *Comm) Rank() int { return c.view().Rank() }

// Size returns the number of ranks.
func (c *Comm) Size() int { return c.view().Size() }

// Space returns the whole space that c is built on, so that it can be wrapped
// or tested.
func (c *Comm) Space() Space { return c.view().Transport().(transport).space }

// Range returns a view of ranks lo to hi-1, numbered from 0. It panics unless
// the caller is one of them. Unlike [Comm.Split] it sends nothing and needs no
// Free, but it shares c's tags, and ranks that are in two views must order
// their collective calls on both alike.
func (c *Comm) Range(lo, hi int) *Comm {
	if lo < 0 || lo > c.Rank() || hi <= c.Rank() || hi > c.Size() {
		panic(fmt.Sprintf("comm: Range(%d, %d) on rank %d of %d", lo, hi, c.Rank(), c.Size()))
	}
	return (*Comm)(c.view().Range(lo, hi))
}

// Library returns the view of c for packages that are handed c by a program.
// Its messages never meet those that the program sends on c, or lanesort's own.
//
// Such a package checks its input once, with [Comm.Agree]. Collectives on the
// view therefore spend no round on comparing arguments, and report bad ones
// only on the rank that passed them. [Comm.Barrier] and Agree still compare calls.
func (c *Comm) Library() *Comm { return (*Comm)(c.view().OnLane(wire.LibraryLane)) }

// Barrier returns once every rank has called it.
func (c *Comm) Barrier() error { return c.agree(call{Name: "Barrier"}, nil) }

// isWholeSpace reports whether c may use the space's own collectives. They
// have no tags, so a duplicate may not.
func (c *Comm) isWholeSpace() bool { return c.view().Context() == 0 && c.Size() == c.Space().Size() }
