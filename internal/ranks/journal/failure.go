package journal

import "fmt"

// A Failure ends the calls from some number on, since their messages no longer pair up.
// Earlier ones, in which a slow rank may still be, are not affected.
type Failure struct {
	From  uint64
	Cause error
}

// Conflict returns the failure of two ranks whose entries should have been equal.
func Conflict(rank int, own Entry, partner int, theirs Entry) *Failure {
	if partner < rank {
		rank, own, partner, theirs = partner, theirs, rank, own
	}
	return &Failure{min(own.Number, theirs.Number), fmt.Errorf("the ranks differ: rank %d began %v as call %d, but rank %d began %v as call %d%s",
		rank, own.Text, own.Number, partner, theirs.Text, theirs.Number, hiddenDifference(own, theirs))}
}

// hiddenDifference says how two entries differ if their numbers and texts do not show it.
func hiddenDifference(a, b Entry) string {
	switch {
	case a.Number != b.Number || a.Text != b.Text:
		return ""
	case a.Pattern != b.Pattern:
		return ", on another communicator"
	default:
		return ", with other fields at the end of the list"
	}
}

// FirstConflict returns the failure of two ranks whose histories differ, given the
// [Journal.Trail] of each up to the same last call.
func FirstConflict(rank int, own []Entry, partner int, theirs []Entry, last uint64) *Failure {
	for i := range own {
		if own[i].Number == theirs[i].Number && own[i].Pattern != theirs[i].Pattern {
			return Conflict(rank, own[i], partner, theirs[i])
		}
	}
	return &Failure{Cause: fmt.Errorf("the ranks differ: ranks %d and %d began different steps some time before call %d",
		min(rank, partner), max(rank, partner), last)}
}
