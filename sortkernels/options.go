package sortkernels

import "github.com/lanesort/lanesort/internal/sorting/engine"

// An Option changes how a function sorts. Only [WithKernel] and [WithProfile] cost time or
// memory at each call, which a getter such as [GetSortFunction] spares.
type Option func(*options)

type options engine.Options

// planOf returns the plan of some options, or nil, which the engine takes for the default.
func planOf(opts []Option) *engine.Plan {
	if len(opts) == 0 {
		return nil
	}
	return planOfSome(opts)
}

//go:noinline
func planOfSome(opts []Option) *engine.Plan { return engine.PlanOf(opts) }

// Descending reverses the order, so that NaNs come last. Carrying sorts still
// keep ties in their input order.
func Descending() Option { return func(o *options) { o.Descending = true } }

// Threads lets one sort use up to n goroutines. The default is 1, and values
// below 1 mean 1. Short inputs use fewer.
func Threads(n int) Option { return func(o *options) { o.Threads = max(n, 1) } }

// MaxScratch limits the scratch memory of a keys-only sort, over all its
// threads. The default is 128 MiB, of which a sort seldom takes more than a
// few. At 0 or less, it runs in place, apart from 8 KiB of state a thread and
// up to 33 KiB of its stack.
// Carrying sorts need O(n) scratch whatever the limit.
func MaxScratch(bytes int) Option { return func(o *options) { o.MaxScratch = max(bytes, 0) } }

// WithKernel forces one of [Kernels], whatever LANESORT_KERNEL says. Any other
// name is passed over with a warning.
func WithKernel(name string) Option { return func(o *options) { o.Kernel = name } }

// WithProfile uses the given profile, in JSON as the tuner writes it. One that
// cannot be used here is passed over with a warning.
func WithProfile(profile []byte) Option { return func(o *options) { o.Profile = &profile } }
