package extsort

import (
	"cmp"
	"context"
	"runtime"

	"github.com/lanesort/lanesort/internal/runs"
)

// The memory of a Sorter, in bytes.
const (
	DefaultMemory = 256 << 20
	MinMemory     = 1 << 20
)

// An Option says what a [Sorter] may use. The zero Option has no effect.
type Option struct{ apply func(*runs.Resources) }

// Memory bounds the bytes that a Sorter holds, apart from a few copies of its longest record.
// Records that take up to 40% of that stay off the disk. Less than [MinMemory] is raised to that.
func Memory(bytes int64) Option {
	return Option{func(r *runs.Resources) { r.Memory = max(bytes, MinMemory) }}
}

// TempDir names the folder to spill to. The default is $TMPDIR, or else /var/tmp if that can
// be written to, or else [os.TempDir].
func TempDir(dir string) Option { return Option{func(r *runs.Resources) { r.TempDir = dir }} }

// Threads sets how many goroutines sort at a time. The default, which n < 1 also asks for,
// is GOMAXPROCS. A small memory is shared by fewer: about one for each 16 MiB.
func Threads(n int) Option { return Option{func(r *runs.Resources) { r.Threads = max(n, 0) }} }

// Context has the sort fail, with the cause of the context, once that is done.
func Context(ctx context.Context) Option { return Option{func(r *runs.Resources) { r.Context = ctx }} }

func resourcesOf(opts []Option) runs.Resources {
	r := runs.Resources{Memory: DefaultMemory}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&r)
		}
	}
	const maxFilling = 8 << 20              // a large memory has the slack for more
	r.Memory -= min(r.Memory/8, maxFilling) // for the batches that are filled while others are sorted
	r.Threads = cmp.Or(r.Threads, runtime.GOMAXPROCS(0))
	if r.Context == nil {
		r.Context = context.Background()
	}
	return r
}
