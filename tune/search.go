package tune

import (
	"math"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/tuning"
)

// A search tunes one class.
type search struct {
	*tuner
	class    tuning.Class
	keys     []keySet
	best     setting
	deadline time.Time
	skipped  []string // for lack of time
}

func (s *search) run() (outcome, error) {
	// Whatever kernels were given, the parameters are tried on their own.
	kernels := s.best.kernels
	s.best.kernels = nil
	list := knobs(s.class, s.isa)
	const kernelShares, finalShares = 2, 2
	for i, k := range list {
		shares := len(list) - i + kernelShares + finalShares
		if time.Until(s.deadline) < 0 {
			s.skipped = append(s.skipped, k.name)
		} else if err := s.tuneKnob(k, s.allot(1, shares)); err != nil {
			return outcome{}, err
		}
	}
	s.best.kernels = kernels
	if err := s.tuneKernels(s.allot(kernelShares, kernelShares+finalShares)); err != nil {
		return outcome{}, err
	}
	return s.finish()
}

// allot returns the time by which some shares of what is left should be spent.
func (s *search) allot(shares, of int) time.Time {
	return time.Now().Add(time.Until(s.deadline) * time.Duration(shares) / time.Duration(of))
}

// partWay returns the time two thirds of the way to a deadline. The last third
// is for confirming a winner.
func partWay(deadline time.Time) time.Time { return time.Now().Add(time.Until(deadline) * 2 / 3) }

func (s *search) cells(sizes []int) (cells []cell) {
	for _, n := range sizes {
		for i, keys := range s.keys {
			// The longest inputs are dear, and soon cut into pieces that are alike.
			if n <= s.longest && (i == 0 || n <= s.longest/8) {
				cells = append(cells, cell{keys, n})
			}
		}
	}
	return cells
}

func (s *search) tuneKnob(k knob, deadline time.Time) error {
	s.phase = s.class.String() + ": " + k.name
	cells, current := s.cells(k.sizes), s.value(s.best, k.name)
	if len(cells) == 0 {
		return nil
	}

	base := s.best
	for name, value := range k.given {
		base = base.with(name, value)
	}
	var candidates []candidate
	var policies []policy
	var holder policy
	values := slices.DeleteFunc(slices.Clone(k.values), func(value int) bool { return value == current })
	if k.values != nil {
		candidates, holder = []candidate{{base, k.threads}}, always(0)
		for i, value := range values {
			candidates, policies = append(candidates, candidate{base.with(k.name, value), k.threads}), append(policies, always(i+1))
		}
	} else {
		const off, on = 0, 1
		from := func(least int) policy {
			return func(i int) int {
				if cells[i].n >= least {
					return on
				}
				return off
			}
		}
		candidates = []candidate{off: {setting: base.with(k.name, 1<<30)}, on: {setting: base.with(k.name, k.sizes[0]/2)}}
		values, holder = crossovers(cells), from(current)
		for _, value := range values {
			policies = append(policies, from(value))
		}
	}

	timed, err := s.contest(candidates, cells, partWay(deadline))
	if err != nil {
		return err
	}
	s.spreads = append(s.spreads, timed.compare(always(1), always(0)).spread)
	i, wins := timed.best(policies, holder)
	if !wins {
		return nil
	}
	differs := func(cell int) bool { return policies[i](cell) != holder(cell) }
	if wins, err = s.confirm(base, base.with(k.name, values[i]), k.threads, cells, differs, deadline); wins {
		s.best = s.best.with(k.name, values[i])
	}
	return err
}

// crossovers returns a size below, between and above those of the cells.
func crossovers(cells []cell) []int {
	sizes := []int{cells[0].n * 2 / 3}
	for i := 1; i < len(cells); i++ {
		if below, above := cells[i-1].n, cells[i].n; below < above {
			sizes = append(sizes, int(math.Sqrt(float64(below)*float64(above))))
		}
	}
	return append(sizes, 2*cells[len(cells)-1].n)
}

// confirm reports whether a winner wins again. The best of several candidates has
// had the most luck, so its first figures flatter it.
func (s *search) confirm(holder, winner setting, threads int, cells []cell, differs func(cell int) bool, deadline time.Time) (bool, error) {
	var affected []cell
	for i, c := range cells {
		if differs(i) {
			affected = append(affected, c)
		}
	}
	timed, err := s.contest([]candidate{{holder, threads}, {winner, threads}}, affected, deadline)
	return err == nil && timed.compare(always(1), always(0)).wins(), err
}

// tuneKernels times every kernel at each size, and gives each the sizes that
// make the total loss least.
func (s *search) tuneKernels(deadline time.Time) error {
	s.phase = s.class.String() + ": kernels"
	bands := s.bands(s.best)
	var kernels []tuning.Kernel
	var candidates []candidate
	for _, k := range tuning.Kernels {
		// Two steps down in width has never been close, and is slow to time.
		inUse := slices.ContainsFunc(bands, func(b band) bool { return b.kernel == k })
		if inUse || k.ISA == s.isa || k.ISA == s.isa-1 && k.Radix {
			kernels, candidates = append(kernels, k), append(candidates, candidate{setting: s.best.withKernels(band{0, k})})
		}
	}
	cells := s.cells(ladder(40, s.longest/8, 4))
	timed, err := s.contest(candidates, cells, partWay(deadline))
	if err != nil {
		return err
	}
	s.spreads = append(s.spreads, timed.compare(always(1), always(0)).spread)

	// One band at a time: the best kernel for the sizes from any cell to any later.
	edges := crossovers(cells)
	edges[0], edges[len(edges)-1] = 0, math.MaxInt
	policyOf := func(bands []band) policy {
		return func(i int) int { return slices.Index(kernels, kernelAt(bands, cells[i].n)) }
	}
	chosen := bands
	for range edges {
		var options [][]band
		var policies []policy
		for i, from := range edges {
			for _, to := range edges[i+1:] {
				for _, k := range kernels {
					options = append(options, overlay(chosen, from, to, k))
					policies = append(policies, policyOf(options[len(options)-1]))
				}
			}
		}
		i, wins := timed.best(policies, policyOf(chosen))
		if !wins {
			break
		}
		chosen = options[i]
	}
	if slices.Equal(chosen, bands) {
		return nil
	}
	differs := func(cell int) bool { return policyOf(chosen)(cell) != policyOf(bands)(cell) }
	wins, err := s.confirm(s.best, s.best.withKernels(chosen...), 1, cells, differs, deadline)
	if wins {
		s.best.kernels = chosen
	}
	return err
}

// overlay returns bands with the sizes from one up to another given to kernel.
func overlay(bands []band, from, to int, kernel tuning.Kernel) []band {
	result := slices.DeleteFunc(slices.Clone(bands), func(b band) bool { return from <= b.from && b.from <= to })
	result = append(result, band{from, kernel})
	if to < math.MaxInt {
		result = append(result, band{to, kernelAt(bands, to)})
	}
	slices.SortFunc(result, func(a, b band) int { return a.from - b.from })
	return slices.CompactFunc(result, func(a, b band) bool { return a.kernel == b.kernel })
}

// finish measures the gain over the starting point afresh, at sizes that were
// not tuned on. Changes that together gain nothing are dropped.
func (s *search) finish() (outcome, error) {
	s.phase = s.class.String() + ": measuring the gain"
	start := s.start(s.class)
	o := outcome{class: s.class, skipped: s.skipped, changes: s.changes(start, s.best)}
	if len(o.changes) > 0 {
		timed, err := s.contest([]candidate{{setting: start}, {setting: s.best}}, s.cells(ladder(150, s.longest/2, 5)), s.deadline)
		if err != nil {
			return o, err
		}
		if o.verdict = timed.compare(always(1), always(0)); o.gain < 0 {
			s.best, o.dropped = start, true
		}
	}
	o.rules = s.rules(s.best)
	return o, nil
}
