package wire

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// The first tags of the private lane.
const (
	// All collectives share one tag: every pair of ranks makes its calls in the
	// same order, and messages between a pair keep their order.
	collectiveTag = 0

	// A round of agreement that fails leaves stray messages. Those of a range must not meet
	// the next round of a wider view, in which a program is likely to share the error.
	rangeTags = 1024

	// FirstFreeTag and those above it are for the module's other packages.
	FirstFreeTag = collectiveTag + 1 + rangeTags
)

// rangeTag returns the tag of the rounds of agreement on a part of a communicator.
func rangeTag(first, size int) int {
	return collectiveTag + 1 + int(journal.Mix(journal.Mix(0, uint64(first)), uint64(size))%rangeTags)
}

// privateTag returns the tag in the space of a message of a collective.
func (v *View) privateTag() int {
	if isAgreeing := v.watch.Journal != nil; isAgreeing {
		return spaceTag(v.group.context, PrivateLane, v.agreementTag)
	}
	return spaceTag(v.group.context, PrivateLane, collectiveTag)
}

// Send starts sending a message of a collective.
func Send[T any](v *View, dst int, data []T) Request {
	return v.watched(v.group.transport.Send(v.SpaceRank(dst), v.privateTag(), raw.Bytes(data)))
}

// Recv starts receiving a message of a collective.
func Recv[T any](v *View, src int, buf []T) Request {
	return v.watched(v.group.transport.Recv(v.SpaceRank(src), v.privateTag(), raw.Bytes(buf)))
}

func (v *View) watched(r Request) Request {
	if watchable, ok := r.(journal.Watchable); ok && v.watch.Journal != nil {
		watchable.Watch(v.watch)
	}
	return r
}

// waitAll waits for every request, and returns the first error.
func waitAll(requests ...Request) (first error) {
	for _, r := range requests {
		if err := r.Wait(); first == nil {
			first = err
		}
	}
	return first
}
