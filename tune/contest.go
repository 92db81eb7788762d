package tune

import (
	"fmt"
	"math"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/lanesort/lanesort/sortkernels"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A cell is one input: keys of one kind, in arrays of one size.
type cell struct {
	keys keySet
	n    int
}

// A candidate is a setting, on a number of threads.
type candidate struct {
	setting
	threads int
}

// losses holds the logarithm of each time, by round, cell and candidate. The
// mean of these over cells treats a 10% loss the same at every size.
type losses [][][]float64

const (
	minRounds = 3
	maxRounds = 41
)

func (s *search) contest(candidates []candidate, cells []cell, deadline time.Time) (losses, error) {
	var entries []entry
	for _, c := range candidates {
		entries = append(entries, entry{s.profile(s.rules(c.setting)), c.threads})
	}
	return s.race(entries, cells, deadline)
}

// An entry is a candidate as a sort is given it.
type entry struct {
	profile *profiles.Profile
	threads int
}

// race times the entries on each cell, round after round until the deadline. In
// each they sort the same fresh keys, in a new order.
func (s *search) race(entries []entry, cells []cell, deadline time.Time) (losses, error) {
	entrants := map[keySet][]entrant{}
	for _, e := range entries {
		if err := sortkernels.Check(withProfile(e.profile)); err != nil {
			return nil, err
		}
		for _, keys := range s.keys {
			entrants[keys] = append(entrants[keys], keys.entrant(s.class.Payload, e.profile, e.threads))
		}
	}

	var all losses
	for lap := time.Duration(0); len(all) <= minRounds || len(all) <= maxRounds && time.Until(deadline) > lap; {
		began, check := time.Now(), len(all) == 0
		round := make([][]float64, len(cells))
		for i, cell := range cells {
			cell.keys.deal(cell.n, s.random)
			round[i] = make([]float64, len(entries))
			for _, c := range s.random.Perm(len(entries)) {
				perKey, right := entrants[cell.keys][c](check)
				if !right {
					return nil, fmt.Errorf("%d keys were sorted wrongly under the rules %+v; please report this", cell.n, entries[c].profile.Rules)
				}
				if err := s.ctx.Err(); err != nil {
					return nil, err
				}
				round[i][c] = math.Log(perKey)
			}
			s.progress(s.phase, min(float64(time.Since(s.began))/float64(s.budget), 1))
		}
		all, lap = append(all, round), time.Since(began)
	}
	return all[1:], nil // the first round was for checking, and for warming up
}

// A verdict compares a way of sorting with the one in hand.
type verdict struct {
	gain   float64 // as a logarithm of the ratio of their speeds
	noise  float64 // what chance could add to that
	spread float64 // of single timings
}

// minGain is the least that is worth a change, however quiet the machine.
const minGain = 0.02

func (v verdict) wins() bool { return v.gain > max(v.noise, minGain) }

// A policy picks a candidate for each cell.
type policy func(cell int) int

func always(candidate int) policy { return func(int) int { return candidate } }

// compare takes the median in each cell, of differences within a round, which
// cancels whatever slowed the whole round.
func (l losses) compare(challenger, holder policy) (v verdict) {
	cells, variance, differing := len(l[0]), 0.0, 0
	for cell := range cells {
		if challenger(cell) == holder(cell) {
			continue
		}
		gains := make([]float64, len(l))
		for i, round := range l {
			gains[i] = round[cell][holder(cell)] - round[cell][challenger(cell)]
		}
		deviation, _ := stats.MedianAbsoluteDeviation(gains) // fails only when empty
		const madToSigma, medianToMean = 1.483, math.Pi / 2
		v.gain += median(gains)
		sigma := madToSigma * deviation
		v.spread += sigma
		variance += medianToMean * sigma * sigma / float64(len(l)-1)
		differing++
	}
	// Cells in which both do the same neither add to a gain nor water it down.
	n := float64(max(differing, 1))
	return verdict{gain: v.gain / n, noise: 2 * math.Sqrt(variance) / n, spread: v.spread / n}
}

// best returns the challenger with the least total loss, if it wins.
func (l losses) best(challengers []policy, holder policy) (index int, wins bool) {
	most := 0.0
	for i, challenger := range challengers {
		v, total := l.compare(challenger, holder), 0.0
		for cell := range l[0] {
			if challenger(cell) != holder(cell) {
				total += v.gain - minGain // so that no needless change rides on a large gain
			}
		}
		if v.wins() && total > most {
			index, wins, most = i, true, total
		}
	}
	return index, wins
}

func median(values []float64) float64 {
	m, _ := stats.Median(values) // NaN when empty
	return m
}
