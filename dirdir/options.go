package dirdir

import "fmt"

// An Option changes how [NewMap] works.
type Option func(*settings)

type settings struct {
	missing *[]int64
	rule    rule
}

// A rule says how ids are assigned to buckets. All ranks must have the same.
type rule struct {
	kind ruleKind
	n    int64
}

type ruleKind int

const (
	balanced ruleKind = iota
	equalWidth
	strided
)

func (r rule) String() string {
	if r.kind == balanced {
		return "balanced buckets"
	}
	return fmt.Sprintf("%s(%d)", [...]string{equalWidth: "EqualBuckets", strided: "StridedBuckets"}[r.kind], r.n)
}

// AllowMissing accepts the caller's wanted ids that no rank holds. Steps leave
// their places alone. They are listed in *missing, in the order of dst, unless
// that is nil.
func AllowMissing(missing *[]int64) Option {
	if missing == nil {
		missing = new([]int64)
	}
	return func(s *settings) { s.missing = missing }
}

// EqualBuckets cuts the ids from 0 to n-1 into buckets of equal width, with
// [AssignBuckets]. By default the buckets are balanced from the ids themselves,
// which also suits sparse and clustered ones. The schedule is the same either way.
func EqualBuckets(n int64) Option { return func(s *settings) { s.rule = rule{equalWidth, n} } }

// StridedBuckets is [EqualBuckets] on id mod stride, with [AssignBucketsStrided].
func StridedBuckets(stride int64) Option { return func(s *settings) { s.rule = rule{strided, stride} } }

func (r rule) check() error {
	if r.kind != balanced && r.n < 1 {
		return fmt.Errorf("dirdir: %v needs a positive number", r)
	}
	return nil
}
