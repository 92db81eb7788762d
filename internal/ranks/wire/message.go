package wire

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks/journal"
)

// All collectives share one tag: every pair of ranks makes its calls in the
// same order, and messages between a pair keep their order.
const collectiveTag = 0

// Send starts sending a message of a collective.
func Send[T any](v *View, dst int, data []T) Request {
	return v.watched(v.group.transport.Send(v.SpaceRank(dst), spaceTag(v.group.context, PrivateLane, collectiveTag), raw.Bytes(data)))
}

// Recv starts receiving a message of a collective.
func Recv[T any](v *View, src int, buf []T) Request {
	return v.watched(v.group.transport.Recv(v.SpaceRank(src), spaceTag(v.group.context, PrivateLane, collectiveTag), raw.Bytes(buf)))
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
