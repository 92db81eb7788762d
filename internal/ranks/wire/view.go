// Package wire is what lies beneath a communicator: its ranks and tags in a space, and the
// round of agreement that opens a collective. A comm.Comm is a [View] with other methods, so
// the module's packages convert one to reach what a program cannot.
package wire

import "github.com/lanesort/lanesort/internal/ranks/journal"

// A Request is a comm.Request.
type Request interface {
	Wait() error
	Test() bool
}

// A Transport is the messages of a comm.Space.
type Transport interface {
	Send(dst, tag int, data []byte) Request
	Recv(src, tag int, buf []byte) Request
}

// A tag in the space is made of a context, a lane and the caller's tag. The
// context is on top so that a few communicators fit an MPI with short tags.
const (
	TagBits     = 15
	laneBits    = 2
	contextBits = 11
)

// A Lane keeps one kind of traffic apart from the others on a communicator.
type Lane int

// The lanes. The fourth is left to commtest.Unbuffered.
const (
	UserLane Lane = iota
	LibraryLane
	PrivateLane // for collectives, and for the module's own packages
)

// A View is one rank's handle on consecutive ranks of a context.
type View struct {
	group *group
	lane  Lane // of point-to-point messages

	first, size  int  // the part of the context's ranks that is in view
	rank         int  // counted from first
	ownsContext  bool // and so may free it
	agreementTag int  // collectiveTag, unless the view is a range of a wider one

	journal *journal.Journal // of those ranks, once it has been looked up
	watch   journal.Watch    // of the messages of collectives, during a round of agreement
}

// A group is what the views of one context share.
type group struct {
	transport Transport
	contexts  *contextSet // shared by all groups on the transport
	context   int         // keeps this group's messages from others'
	members   []int       // its ranks in the space; nil if they are the same
	journals  map[journal.Place]*journal.Journal
}

// New returns the view of all the ranks of a space.
func New(t Transport, rank, size int) *View {
	return &View{group: &group{transport: t, contexts: newContextSet()}, size: size, rank: rank}
}

// Rank returns the caller's number in the view.
func (v *View) Rank() int { return v.rank }

// Size returns the number of ranks in view.
func (v *View) Size() int { return v.size }

// First returns the number of the view's rank 0 among the ranks of its context.
func (v *View) First() int { return v.first }

// Context returns the number that keeps the view's messages from other communicators'.
func (v *View) Context() int { return v.group.context }

// Lane returns the lane of the view's point-to-point messages.
func (v *View) Lane() Lane { return v.lane }

// Transport returns what carries the view's messages.
func (v *View) Transport() Transport { return v.group.transport }

// Range returns the view of ranks lo to hi-1, which include the caller.
func (v *View) Range(lo, hi int) *View {
	part := &View{group: v.group, lane: v.lane, first: v.first + lo, size: hi - lo, rank: v.rank - lo, agreementTag: v.agreementTag}
	if part.size < v.size {
		part.agreementTag = rangeTag(part.first, part.size)
	}
	return part
}

// OnLane returns the view of the same ranks on another lane.
func (v *View) OnLane(l Lane) *View {
	other := *v
	other.lane, other.ownsContext = l, false
	return &other
}

// Journal returns the record of the caller's calls among the ranks in view, on any lane.
func (v *View) Journal() *journal.Journal {
	if v.journal != nil {
		return v.journal
	}
	g, place := v.group, journal.Place{Context: v.group.context, First: v.first, Size: v.size}
	if g.journals == nil {
		g.journals = map[journal.Place]*journal.Journal{}
	}
	if g.journals[place] == nil {
		g.journals[place] = journal.New(place, v.rank)
	}
	v.journal = g.journals[place]
	return v.journal
}

// SpaceRank returns the number in the space of a rank in view.
func (v *View) SpaceRank(rank int) int {
	if v.group.members == nil {
		return v.first + rank
	}
	return v.group.members[v.first+rank]
}

// SpaceTag returns the tag in the space of a point-to-point message.
func (v *View) SpaceTag(tag int) int { return spaceTag(v.group.context, v.lane, tag) }

func spaceTag(context int, l Lane, tag int) int { return (context<<laneBits|int(l))<<TagBits | tag }

// Ring returns the rank that is steps after the caller's, wrapping round.
// It needs steps >= -Size.
func (v *View) Ring(steps int) int { return (v.rank + steps + v.size) % v.size }
