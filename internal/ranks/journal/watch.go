package journal

import (
	"fmt"
	"slices"
	"sync"
)

// A Watchable is a request of a backend that can tell a slow partner from one that is in
// another call.
type Watchable interface {
	// Watch is called just after the request has started. If that then waits for long, the
	// backend has its partner hear its claim. Once the call fails, so does the request.
	Watch(w Watch)
}

// A Watch is the call that a request belongs to.
type Watch struct {
	Journal *Journal
	Number  uint64
	Call    *Call
	// IsExact says that the request meets only those of calls with the same digest. Others
	// need only the same pattern.
	IsExact bool
}

// Err returns why the call cannot succeed, or nil.
func (w *Watch) Err() error {
	if f := w.Journal.Failure(); f != nil && f.From <= w.Number {
		return f.Cause
	}
	return nil
}

// Entry returns the call with its number.
func (w *Watch) Entry() Entry { return Entry{w.Number, *w.Call} }

// trailLength calls name most differences, and keep a claim short enough for MPI to buffer.
const trailLength = 16

// A Claim tells a rank which call its partner has begun. It holds no pointers.
type Claim struct {
	JournalID uint64
	Rank      int
	Entry
	IsExact bool
	// The call may be right, and its message have gone to an earlier step that is still under way.
	History uint64 // up to the call; or 0 if that is forgotten
	Trail   [trailLength]Entry
}

// Claim returns the claim of a watched request.
func (w *Watch) Claim() Claim {
	j := w.Journal
	j.mu.Lock()
	defer j.mu.Unlock()
	r, _ := j.recall(w.Number)
	claim := Claim{JournalID: j.id, Rank: j.rank, Entry: w.Entry(), IsExact: w.IsExact, History: r.history}
	j.Trail(claim.Trail[:], w.Number)
	return claim
}

// NoteUnwatched records that a request of a step is not [Watchable]. A wrapper of the space
// may be holding it back, so the backend can no longer tell that a partner is starved.
func (j *Journal) NoteUnwatched() { j.hasUnwatched.Store(true) }

// Hear returns the conflict between a partner's claim and the rank's own call, or nil. If
// that call is yet to come, it keeps the claim until then. A partner is starved if nothing
// that this rank has given the backend so far will end its wait.
func (j *Journal) Hear(claim Claim, isStarved bool) *Failure {
	j.mu.Lock()
	defer j.mu.Unlock()
	own, isRemembered := j.recall(claim.Number)
	switch {
	case isRemembered:
		return j.judge(own, claim)
	case claim.Number > j.progress.Count:
		if kept := j.early[claim.Number]; !slices.Contains(kept, claim) {
			j.early[claim.Number] = append(kept, claim)
		}
	case isStarved && !j.hasUnwatched.Load():
		return &Failure{claim.Number, fmt.Errorf("the ranks differ: rank %d began %v as call %d, but rank %d began another, and has gone on to call %d",
			claim.Rank, claim.Text, claim.Number, j.rank, j.progress.Count)}
	}
	return nil
}

// judge compares a claim with the rank's own call of that number.
func (j *Journal) judge(own record, claim Claim) *Failure {
	switch {
	case own.call.Pattern != claim.Pattern || claim.IsExact && own.call.Digest != claim.Digest:
		return Conflict(j.rank, Entry{claim.Number, *own.call}, claim.Rank, claim.Entry)
	case claim.History != 0 && claim.History != own.history:
		var trail [trailLength]Entry
		j.Trail(trail[:], claim.Number)
		return FirstConflict(j.rank, trail[:], claim.Rank, claim.Trail[:], claim.Number)
	default:
		return nil
	}
}

// judgeEarlyClaims settles those about the call that has just begun.
func (j *Journal) judgeEarlyClaims() *Failure {
	claims := j.early[j.progress.Count]
	delete(j.early, j.progress.Count)
	own, _ := j.recall(j.progress.Count)
	for _, claim := range claims {
		if conflict := j.judge(own, claim); conflict != nil {
			return conflict
		}
	}
	return nil
}

// A Place is a range of the ranks of a context. A later journal may take it over.
type Place struct{ Context, First, Size int }

// A Shelf holds the journals whose requests one rank of a backend has watched.
type Shelf struct {
	// Spread makes the other ranks' journals with some ID fail.
	Spread func(id uint64, f *Failure)

	mu       sync.Mutex
	journals map[Place]*Journal
}

// Add puts a journal on the shelf, unless it is there.
func (s *Shelf) Add(j *Journal) {
	if j.shelf.Load() == s {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.journals == nil {
		s.journals = map[Place]*Journal{}
	}
	if earlier := s.journals[j.place]; earlier != nil {
		earlier.shelf.Store(nil)
	}
	s.journals[j.place] = j
	j.shelf.Store(s)
}

// Find returns the journal with some ID, or nil.
func (s *Shelf) Find(id uint64) *Journal {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.journals {
		if id != 0 && j.ID() == id {
			return j
		}
	}
	return nil
}
