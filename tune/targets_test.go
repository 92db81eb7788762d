package tune

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// BenchmarkTargets judges profiles on the real columns of make corpus, which no tuning of
// them sees. Each figure is a ratio of times, so less is better. A tuning from the worst
// recipe takes that for the defaults, and so has to find each change by itself.
func BenchmarkTargets(b *testing.B) {
	j := newJury(b)
	extremes := sync.OnceValues(func() (best, worst *profiles.Profile) { return j.extremes(b) })
	for _, entry := range []struct {
		name      string
		effort    *effort // nil for no tuning
		fromWorst bool
	}{
		{"in-use", nil, false}, {"quick", &quickEffort, false}, {"full", &fullEffort, false},
		{"quick-from-worst", &quickEffort, true}, {"full-from-worst", &fullEffort, true},
	} {
		b.Run(entry.name, func(b *testing.B) {
			best, worst := extremes()
			for b.Loop() {
				var start *profiles.Profile
				if entry.fromWorst {
					start = worst
				}
				judged := engine.Here().ProfileInUse().Profile
				if entry.effort != nil {
					judged = tuneFrom(b, start, func(t *tuner) { t.effort = *entry.effort })
				}
				j.report(b, judged, start, best)
			}
		})
	}
}

// tuneFrom tunes as if a profile, which may be nil, were the defaults, and no other were in use.
func tuneFrom(b *testing.B, start *profiles.Profile, opt Option) *profiles.Profile {
	result, err := Run(b.Context(), func(t *tuner) { t.old, t.inUse, t.defaults = start, nil, start }, opt)
	if err != nil {
		b.Fatal(err)
	}
	fmt.Print("\n", result)
	return result.Profile
}

// A column is one file of the corpus.
type column struct {
	input
	keyBits, keys int
}

// A jury has a search for each class of the corpus, whose inputs are the columns.
type jury struct {
	*tuner
	columns []column
}

func newJury(b *testing.B) *jury {
	paths, _ := filepath.Glob("../.cache/corpus/*.npy")
	if len(paths) == 0 {
		b.Skip("the corpus is missing: run make corpus")
	}
	j := new(jury)
	for _, path := range paths {
		f, err := keyfile.Open(path, keyfile.Options{})
		if err != nil {
			b.Fatal(err)
		}
		j.columns = append(j.columns, column{columnReaders[f.Type](b, f), 8 * f.Type.Size(), int(f.Len)})
		f.Close()
	}
	var err error
	if j.tuner, err = newTuner([]Option{j.onCorpus}); err != nil {
		b.Fatal(err)
	}
	return j
}

var columnReaders = map[keyfile.Type]func(*testing.B, *keyfile.File) input{
	keyfile.TypeOf[int32](): readColumn[int32], keyfile.TypeOf[uint32](): readColumn[uint32], keyfile.TypeOf[float32](): readColumn[float32],
	keyfile.TypeOf[int64](): readColumn[int64], keyfile.TypeOf[uint64](): readColumn[uint64], keyfile.TypeOf[float64](): readColumn[float64],
}

func readColumn[K sortkernels.Key](b *testing.B, f *keyfile.File) input {
	keys, err := keyfile.Read[K](f, 0, f.Len)
	if err != nil {
		b.Fatal(err)
	}
	return newSupply(race.Stretches(keys, rand.New(rand.NewPCG(1, 2))), func() {})
}

// onCorpus is an option that tunes on the corpus itself.
func (j *jury) onCorpus(t *tuner) {
	t.effort = quickEffort
	t.classes = slices.DeleteFunc(t.classes, func(c recipe.Class) bool { return !recipe.WideSorts.Includes(c) })
	t.inputsOf = func(keyBits int) (in inputs) {
		for _, c := range j.columns {
			if c.keyBits == keyBits {
				in.typical = append(in.typical, c.input)
			}
		}
		return in
	}
}

// time races profiles on each column of a class at each length, or whole if it is shorter.
func (j *jury) time(b *testing.B, class recipe.Class, lengths []int, rounds int, field ...*profiles.Profile) (all timings) {
	for _, c := range j.columns {
		if c.keyBits != class.KeyBits {
			continue
		}
		var heat race.Heat
		for _, p := range field {
			heat.Contestants = append(heat.Contestants, c.contestant(j.encode(cmp.Or(p, j.profile(nil)).Rules), class.Payload, 1))
		}
		for _, n := range lengths {
			heat.Deal = func() error { return c.deal(min(n, c.keys)) }
			times, err := race.Schedule{Rounds: rounds, CheckOnce: true}.Run(b.Context(), heat)
			if err != nil {
				b.Fatal(err)
			}
			all = append(all, times)
		}
	}
	return all
}

// timeOver is the time of one contestant over that of another, as a geometric mean.
func timeOver(all timings, x, y int) race.Ratio {
	var ratios []race.Ratio
	for _, times := range all {
		ratios = append(ratios, times[y].Speedup(times[x]))
	}
	return race.GeometricMean(ratios)
}

// extremes returns the best and the worst recipe for each class. The best is the fastest of every
// kernel and choice of stages, then tuned on the corpus itself. The worst is the slowest kernel. So that
// finding a better one is not enough, it has the slowest stages, and the least value that is tried for each parameter.
func (j *jury) extremes(b *testing.B) (best, worst *profiles.Profile) {
	best, worst = j.profile(nil), j.profile(nil)
	for _, s := range j.searches {
		field := s.everyRecipe()
		times, cost := j.time(b, s.class, []int{1_500, 25_000, 250_000}, 3, field...), map[*profiles.Profile]float64{}
		for i, p := range field {
			cost[p] = timeOver(times, i, 0).Log
		}
		slices.SortFunc(field, func(x, y *profiles.Profile) int { return cmp.Compare(cost[y], cost[x]) })
		slowest := field[slices.IndexFunc(field, func(p *profiles.Profile) bool { return p.Rules[0].Kernel == s.ownKernel().Name })].Rules[0]
		slowest.Kernel, slowest.Params = field[0].Rules[0].Kernel, profiles.Params{}
		for _, p := range recipe.Params {
			if p.Trial.Sorts.Includes(s.class) {
				slowest.Params[p.Name] = s.valuesOf(p)[0]
			}
		}
		best.Rules, worst.Rules = append(best.Rules, field[len(field)-1].Rules...), append(worst.Rules, slowest)
	}
	return tuneFrom(b, best, func(t *tuner) { j.onCorpus(t); t.defaults = nil }), worst
}

// everyRecipe returns a profile for each choice of stages in the target's own kernel, and one for each other kernel.
func (s *search) everyRecipe() (all []*profiles.Profile) {
	candidates := []candidate{nil}
	for _, stage := range recipe.Stages {
		var longer []candidate
		for _, c := range candidates {
			for _, name := range stage.Offered(s.target, s.class) {
				longer = append(longer, s.withStage(c, stage, name))
			}
		}
		candidates = longer
	}
	for _, kernel := range recipe.Kernels {
		if s.target.Includes(kernel.Target) && kernel != s.ownKernel() {
			candidates = append(candidates, s.withKernel(nil, kernel, 0, unbounded))
		}
	}
	for _, c := range candidates {
		all = append(all, s.profile(s.spelledOut(c)))
	}
	return all
}

// report gives the figures of a profile, which was tuned from a start.
func (j *jury) report(b *testing.B, judged, start, best *profiles.Profile) {
	const rounds = 7 // for an error well below 1% in the mean of a class
	var all timings
	for _, class := range j.classes {
		times := j.time(b, class, []int{50, 400, 1_500, 25_000, math.MaxInt}, rounds, judged, start, best)
		overStart := timeOver(times, 0, 1)
		fmt.Printf("%s: %.3f ± %.3f of the start's time, %.3f of the best's\n", class, overStart.Factor(), margin(overStart), timeOver(times, 0, 2).Factor())
		all = append(all, times...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(timeOver(all, 0, 1).Factor(), "tuned/start")
	b.ReportMetric(timeOver(all, 0, 2).Factor(), "tuned/best")
}
