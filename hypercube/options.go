package hypercube

import "github.com/lanesort/lanesort/sortkernels"

// An Option changes how a sort runs.
type Option func(*settings)

type settings struct {
	local []sortkernels.Option
}

func newSettings(opts []Option) settings {
	var s settings
	for _, opt := range opts {
		opt(&s)
	}
	return s
}

// Using passes options, such as [sortkernels.Threads], to the caller's local
// sort. Ranks may differ in all of them but [sortkernels.Descending], which
// reverses the order across the ranks too.
func Using(opts ...sortkernels.Option) Option {
	return func(s *settings) { s.local = append(s.local, opts...) }
}
