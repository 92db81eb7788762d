package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/recipe"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// BenchmarkTargets judges the tuner, for the instruction set that LANESORT_ISA allows, on
// sizes and distributions that it never uses. It tunes from the defaults, from the worst
// recipe, and from the defaults of the other vendor. Each figure is a ratio of times, so
// less is better. A good tuner has choice/best within 1.03, worst-cell within 1.10 and
// recovered/choice within 1.05. An adapted/other-vendor below 1 is the gain from leaving
// defaults that suit another CPU. With -short the tunings are quick ones, which may run
// out of time on the slow kernels of the worst recipe.
func BenchmarkTargets(b *testing.B) {
	for b.Loop() {
		var courses []*course
		worst, foreign := map[recipe.Class]candidate{}, map[recipe.Class]candidate{}
		for _, class := range wideClasses() {
			c := newCourse(b, class)
			courses = append(courses, c)
			worst[class], foreign[class] = c.worstRecipe(), c.otherVendorsDefaults()
		}
		tuned := tuneFrom(b, "the defaults", nil)
		recovered := tuneFrom(b, "the worst recipe", worst)
		adapted := tuneFrom(b, "the other vendor's defaults", foreign)

		const best, byDefault, choice, recovery, foreignStart, adaptation = 0, 1, 2, 3, 4, 5
		var all timings
		worstCell := math.Inf(-1)
		for _, c := range courses {
			for i, cell := range c.unseen {
				fastest := c.fastestRecipe(b, i)
				times := c.time(b, cell, finalRounds, fastest, nil, tuned, recovered, c.rules(foreign[c.class]), adapted)
				all = append(all, times)
				loss := times[best].Speedup(times[choice])
				worstCell = max(worstCell, loss.Log)
				if loss.Factor() > worstCellTarget {
					fmt.Printf("%s, %d of input %d: %.2f times the time of %s %v\n",
						c.class, cell.n, slices.Index(c.inputs, cell.input), loss.Factor(), fastest[0].Kernel, fastest[0].Stages)
				}
			}
		}
		timeOver := func(x, y int) float64 { return race.GeometricMean(all.speedups(always(y), always(x))).Factor() }
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(timeOver(byDefault, best), "defaults/best")
		b.ReportMetric(timeOver(choice, best), "choice/best")
		b.ReportMetric(math.Exp(worstCell), "worst-cell")
		b.ReportMetric(timeOver(recovery, choice), "recovered/choice")
		b.ReportMetric(timeOver(recovery, best), "recovered/best")
		b.ReportMetric(timeOver(adaptation, foreignStart), "adapted/other-vendor")
	}
}

const (
	worstCellTarget = 1.10
	finalists       = 6  // of the hundred or so recipes in a cell, after a short race
	finalRounds     = 15 // for an error of about 1% in a cell
)

func wideClasses() []recipe.Class {
	return slices.DeleteFunc(allClasses(), func(c recipe.Class) bool { return !recipe.WideSorts.Includes(c) })
}

func tuneFrom(b *testing.B, title string, start map[recipe.Class]candidate) []profiles.Rule {
	opts := []Option{startingFrom(start), func(t *tuner) { t.classes = wideClasses() }}
	if testing.Short() {
		opts = append(opts, Quick())
	}
	result, err := Run(b.Context(), opts...)
	if err != nil {
		b.Fatal(err)
	}
	fmt.Printf("\nTuned from %s, which the table calls the defaults:\n%s", title, result)
	return result.Profile.Rules
}

// A course is the cells on which one class is judged, and a short race of every recipe in them.
type course struct {
	*search
	unseen   []cell
	recipes  [][]profiles.Rule // each of one rule
	screened timings
}

func newCourse(b *testing.B, class recipe.Class) *course {
	c := &course{search: searchOf(b, class)}
	c.inputs = []input{generated[int64](workload.SharedHighBits, c.random), generated[float64](workload.LogNormal, c.random)}
	if class.KeyBits == 32 {
		c.inputs = []input{generated[float32](workload.Unit, c.random), generated[uint32](workload.Clustered, c.random)}
	}
	c.unseen = c.cells([]shape{{77, 1}, {900, 1}, {7_700, 1}, {60_000, 1}, {330_000, 1}})
	for _, kernel := range recipe.Kernels {
		if c.target.Includes(kernel.Target) {
			c.addRecipes(kernel)
		}
	}
	for _, cell := range c.unseen {
		c.screened = append(c.screened, c.time(b, cell, 2, c.recipes...))
	}
	return c
}

// addRecipes adds every combination of a kernel's implementations.
func (c *course) addRecipes(kernel recipe.Kernel) {
	combinations := []profiles.Stages{nil}
	for _, stage := range recipe.Stages {
		if !stage.Trial.Sorts.Includes(c.class) {
			continue
		}
		var longer []profiles.Stages
		for _, stages := range combinations {
			for _, name := range stage.Offered(kernel.Target, c.class) {
				longer = append(longer, edited(stages, stage.Name, name, ""))
			}
		}
		combinations = longer
	}
	for _, stages := range combinations {
		c.recipes = append(c.recipes, []profiles.Rule{{KeyBits: c.class.KeyBits, Payload: c.class.Payload, Kernel: kernel.Name, Stages: stages}})
	}
}

func (c *course) time(b *testing.B, cell cell, rounds int, candidates ...[]profiles.Rule) []race.Times {
	var encoded [][]byte
	for _, rules := range candidates {
		encoded = append(encoded, c.encode(rules))
	}
	times, err := race.Schedule{Rounds: rounds, CheckOnce: true}.Run(b.Context(), cell.input.heat(cell.shape, c.class.Payload, encoded))
	if err != nil {
		b.Fatal(err)
	}
	return times
}

// ranking returns the numbers up to n, by increasing cost.
func ranking(n int, cost func(int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(cost(i), cost(j)) })
	return order
}

// leastTime ranks recipes in a short race, where an interruption would spoil a median.
func (c *course) leastTime(cell, recipe int) float64 {
	return float64(slices.Min(c.screened[cell][recipe]))
}

// fastestRecipe holds a final for one cell. The winner's time in it is lucky, so it is not used.
func (c *course) fastestRecipe(b *testing.B, cell int) []profiles.Rule {
	order := ranking(len(c.recipes), func(i int) float64 { return c.leastTime(cell, i) })
	var field [][]profiles.Rule
	for _, i := range order[:min(finalists, len(order))] {
		field = append(field, c.recipes[i])
	}
	times := c.time(b, c.unseen[cell], finalRounds, field...)
	return field[ranking(len(field), func(i int) float64 { return times[0].Speedup(times[i]).Log })[0]]
}

// worstRecipe returns the slowest kernel over all cells, with the stages that are slowest
// for the target's radix kernel, so that finding that kernel is not enough.
func (c *course) worstRecipe() candidate {
	order := ranking(len(c.recipes), func(i int) (total float64) {
		for cell := range c.unseen {
			total -= math.Log(c.leastTime(cell, i))
		}
		return total
	})
	slowest, _ := recipe.KernelNamed(c.recipes[order[0]][0].Kernel, c.target)
	radix := slices.IndexFunc(order, func(i int) bool { return c.recipes[i][0].Kernel == c.defaults().Kernel.Name })
	r := c.defaults().With(c.class, c.recipes[order[radix]][0].Stages, nil)
	return c.candidateOf(&r).withBands(bands{{0, slowest}})
}

func (c *course) otherVendorsDefaults() candidate {
	other := c.host
	other.Vendor = "Intel"
	if c.host.Vendor == "Intel" {
		other.Vendor = "AMD"
	}
	return c.candidateOf(new(recipe.Default(c.defaults().Kernel, c.class, other)))
}

func (c *course) candidateOf(r *recipe.Recipe) candidate {
	var result candidate
	for _, stage := range recipe.Stages {
		result = c.withStage(result, stage, r.Choice(stage))
	}
	for _, p := range recipe.Params {
		result = c.withParam(result, p, r.Get(p))
	}
	return result
}
