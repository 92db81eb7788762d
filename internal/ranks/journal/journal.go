// Package journal numbers the collective calls of a rank, and finds where two ranks differ.
//
// A step of a schedule spends no round on agreeing, so ranks can drift apart unnoticed.
// Three things find that out. A step's messages carry its [Entry]. A round of agreement
// compares the ranks' [Progress]. And if neither arrives, the backend takes a waiting rank's
// [Claim] to its partner's journal.
package journal

import (
	"bytes"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A Call is what a rank has begun. It holds no pointers, so that it can travel.
type Call struct {
	// Pattern is equal for calls whose messages pass between the same ranks. It is 0 for
	// those that start with a round of agreement, which tells them apart by itself.
	Pattern uint64
	Digest  uint64 // of all that must be equal
	Text    Text
}

// A Text has room for a step with a few fields.
type Text [80]byte

// TextOf returns as much of a text as fits.
func TextOf(text string) (t Text) {
	if copy(t[:], text) < len(text) {
		copy(t[len(t)-len("..."):], "...")
	}
	return t
}

func (t Text) String() string { return string(bytes.TrimRight(t[:], "\x00")) }

// Mix returns a digest of some words, given that of the ones before the last.
func Mix(digest, word uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15 // odd, so that no two words give one digest
	return bits.RotateLeft64((digest^word)*golden, 29) + golden
}

// An Entry is a call and its number, from 1.
type Entry struct {
	Number uint64
	Call
}

// Progress is equal on ranks that have begun the same calls.
type Progress struct{ Count, History uint64 }

// remembered calls let a rank that only sends run well ahead, and still name its call.
const remembered = 1024

// A Journal holds one rank's calls among one range of ranks. Only one goroutine may begin
// calls, but others may read them.
type Journal struct {
	place   Place
	rank    int // in that range
	failure atomic.Pointer[Failure]
	shelf   atomic.Pointer[Shelf] // of the backend, if that watches requests

	hasUnwatched atomic.Bool // some request of a step was hidden from the backend

	mu       sync.Mutex
	id       uint64
	progress Progress
	recent   []record           // call n is at (n-1) mod remembered
	early    map[uint64][]Claim // by number, about calls that this rank has yet to begin
}

// A record is a call, and the history of the rank's [Progress] once that had begun.
type record struct {
	call    *Call
	history uint64
}

// New returns the empty journal of a rank.
func New(place Place, rank int) *Journal {
	return &Journal{place: place, rank: rank, early: map[uint64][]Claim{}}
}

var lastID atomic.Uint64

// NewID returns a number that no other call returns, on any rank of the caller's space.
func NewID(spaceRank int) uint64 {
	const serialBits = 40 // which leaves room for 16 million ranks
	return uint64(spaceRank)<<serialBits | lastID.Add(1)
}

// ID returns what the journals of all the ranks have in common, or 0 until they first agree.
func (j *Journal) ID() uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.id
}

// SetID gives j the ID that the ranks have agreed on.
func (j *Journal) SetID(id uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.id = id
}

// Progress is for the goroutine that begins the calls.
func (j *Journal) Progress() Progress { return j.progress }

// Begin enters the rank's next call, which must not change afterwards, and returns its number.
func (j *Journal) Begin(call *Call) uint64 {
	j.mu.Lock()
	history := Mix(j.progress.History, call.Pattern)
	if len(j.recent) == remembered {
		j.recent[j.progress.Count%remembered] = record{call, history}
	} else {
		if call.Pattern != 0 { // steps must not allocate from the second on
			j.recent = slices.Grow(j.recent, remembered-len(j.recent))
		}
		j.recent = append(j.recent, record{call, history})
	}
	j.progress = Progress{j.progress.Count + 1, history}
	var conflict *Failure
	if len(j.early) > 0 {
		conflict = j.judgeEarlyClaims()
	}
	j.mu.Unlock()
	if conflict != nil {
		j.Fail(conflict)
	}
	return j.progress.Count
}

// recall returns the record of a call, unless that is forgotten or yet to come.
func (j *Journal) recall(number uint64) (r record, isRemembered bool) {
	if number == 0 || number > j.progress.Count || j.progress.Count-number >= uint64(len(j.recent)) {
		return record{}, false
	}
	return j.recent[(number-1)%remembered], true
}

// Trail fills a slice with the calls up to the given one, and leaves zeros for any that are
// not remembered. It is for the goroutine that begins the calls, or one that holds the lock.
func (j *Journal) Trail(trail []Entry, last uint64) {
	clear(trail)
	for back := range min(uint64(len(trail)), last) {
		if r, isRemembered := j.recall(last - back); isRemembered {
			trail[len(trail)-1-int(back)] = Entry{last - back, *r.call}
		}
	}
}

// Failure returns the earliest failure, or nil.
func (j *Journal) Failure() *Failure { return j.failure.Load() }

// Fail gives a failure to the journals of all the ranks.
func (j *Journal) Fail(f *Failure) {
	if shelf := j.shelf.Load(); j.FailAlone(f) && shelf != nil {
		shelf.Spread(j.ID(), f)
	}
}

// FailAlone is [Journal.Fail] without a word to the other ranks. It reports whether the
// failure is the earliest so far.
func (j *Journal) FailAlone(f *Failure) bool {
	for {
		known := j.failure.Load()
		if known != nil && known.From <= f.From {
			return false
		}
		if j.failure.CompareAndSwap(known, f) {
			return true
		}
	}
}
