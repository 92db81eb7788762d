package hypercube

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/plan"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
	"github.com/lanesort/lanesort/internal/sorting/columns"
	"github.com/lanesort/lanesort/internal/sorting/engine"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
)

// Order returns the stable order of all ranks' rows, as a plan. [schedule.Gather]
// through it brings any array with an element for each row into that order, and
// [schedule.Scatter] with [comm.Replace] takes results back. Rows that tie stay in order
// of rank and then of position. The ranks' shares are those of [Sort].
//
// Order is collective, and leaves the columns alone. All ranks must pass columns of the
// same kinds, directions and places for nulls. It has no classic form.
func Order(c *comm.Comm, by []orderby.Column, opts ...Option) (*schedule.Schedule, error) {
	j := newJob(opts)
	defer j.close()
	t := table{job: j, limit: math.MaxInt64}
	if err := t.open(c, "hypercube.Order", "orders", by, nil); err != nil {
		return nil, err
	}
	t.rows = scratch.Numbers[int](j.frame, t.owned)
	if columns.FitWord(t.by) {
		columns.CountFrom(0, t.rows) // they are sorted with their words
	} else {
		columns.Order(j.plan, t.rows, nil, t.by)
	}
	return t.link()
}

// Top is [Order] for only the first k rows of all, or all if there are fewer. They go to
// rank 0, unless [Counts] shares them out. No other row's key travels, but for samples.
// All ranks must pass the same k. It takes no [Weights] and no [KeepTies].
func Top(c *comm.Comm, k int, by []orderby.Column, opts ...Option) (*schedule.Schedule, error) {
	j := newJob(opts)
	defer j.close()
	var problem error
	if k < 0 {
		problem = fmt.Errorf("hypercube: Top of %d rows", k)
	} else if j.sharesFollowKeys() {
		problem = errors.New("hypercube: Top takes no Weights and no KeepTies")
	}
	t := table{job: j, limit: int64(k), toRoot: j.balance == evenly}
	if err := t.open(c, "hypercube.Top", fmt.Sprint("finds the top ", k), by, problem); err != nil {
		return nil, err
	}
	t.rows = scratch.Numbers[int](j.frame, min(k, t.owned))
	columns.Top(j.plan, t.rows, t.by)
	return t.link()
}

// A table is one rank's state in an Order or a Top.
type table struct {
	*job
	by     []columns.Column
	owned  int
	rows   []int // those that take part
	limit  int64 // on the rows of all ranks that are wanted
	toRoot bool
}

func (t *table) open(c *comm.Comm, name, deed string, by []orderby.Column, problem error) error {
	descriptions := make([]string, len(by))
	for i := range by {
		t.by = append(t.by, *(*columns.Sealed)(&by[i]).Open())
		descriptions[i] = t.by[i].String()
	}
	var err error
	if t.owned, err = columns.CountRows(t.by); err != nil {
		problem = fmt.Errorf("hypercube: %w", err)
	}
	if t.strategy != exactSplits {
		problem = errors.New(strings.Replace(name, ".", ": ", 1) + " has no classic form")
	}
	if err := t.job.open(c, name, deed+" by ("+strings.Join(descriptions, ", ")+")", t.owned, problem); err != nil {
		return err
	}
	return t.checkCounts(t.owned, t.limit)
}

// link sends each row's key to its rank, which finds its place there. A schedule's steps
// go straight from rank to rank, so more levels would save nothing.
func (t *table) link() (*schedule.Schedule, error) {
	exchange := t.exchangeTexts
	if columns.FitWord(t.by) {
		exchange = t.exchangeWords
	}
	links := plan.Links{Owned: t.owned, Served: t.rows}
	shares, err := exchange(&links)
	if err != nil {
		return nil, ownError(err)
	}
	links.Wanted = links.Route.Arriving()
	s := plan.FromLinks(t.Comm, links)
	t.lap(&t.stats.Merge)
	t.report(t.statsOut, shares)
	return (*schedule.Schedule)(s), nil
}

// routeOf returns the route of a run that has the keys of t.rows, and all ranks' shares.
func routeOf[S splitters.Key](t *table, run splitters.Run[S]) (ranks.Route, []int64, error) {
	if t.balance == byWeights {
		weights := scratch.Numbers[float64](t.frame, len(t.rows))
		for i, row := range t.rows {
			weights[i] = t.weights[row]
		}
		t.weights = weights
	}
	t.lap(&t.stats.Sort)
	s, err := takeSurvey(t.job, &run, sampleOfKeys, nil)
	if err != nil {
		return ranks.Route{}, nil, err
	}
	d, err := divide(t.job, &run, s)
	if err != nil {
		return ranks.Route{}, nil, err
	}
	if t.toRoot {
		clear(d.shares)
		d.shares[0] = min(t.limit, d.total)
	}
	counts, err := d.countsFor(t.job, &run, groupEnds(t.Size(), t.Size()))
	if err != nil {
		return ranks.Route{}, nil, err
	}
	route, err := routeToRanks(t.Comm, counts, d.shares[t.Rank()])
	t.lap(&t.stats.Split)
	return route, d.shares, err
}

// exchangeWords sets the route of the rows, and the place of each that arrives. It returns
// all ranks' shares.
func (t *table) exchangeWords(links *plan.Links) ([]int64, error) {
	words := scratch.Numbers[uint64](t.frame, len(t.rows))
	columns.EncodeWords(t.plan, words, t.rows, t.by)
	if len(words) > 1 {
		engine.SortPairs(t.plan, words, t.rows, t.plan.Threads)
	}
	route, shares, err := routeOf(t, splitters.Words(len(words), func(i int) uint64 { return words[i] }))
	if err != nil {
		return nil, err
	}
	links.Route = route
	t.stats.BytesSent = int64(route.Leaving(t.Rank())) * int64(raw.Size[uint64]())
	if len(route.In) == 2 {
		links.Interleaving, err = t.interleave(route, words)
		return shares, err
	}
	arrivals, err := ranks.Forward(t.Comm, t.frame, route, words)
	if err != nil {
		return nil, err
	}
	t.lap(&t.stats.Exchange)
	links.Slots = t.slotsOf(columns.OfNumbers(arrivals))
	return shares, nil
}

// interleave moves sorted words along a route on which two parts arrive, and returns the
// marks of their merge.
func (t *table) interleave(route ranks.Route, words []uint64) ([]uint64, error) {
	ownFrom, ownTo := ranks.Place(route.Out, t.Rank())
	arrivals := scratch.Numbers[uint64](t.frame, route.Arriving()-(ownTo-ownFrom))
	if err := comm.WaitAll(ranks.StartMoveAround(t.Comm, route, words, arrivals, nil)...); err != nil {
		return nil, err
	}
	t.lap(&t.stats.Exchange)
	var runs [2][]uint64
	for i, p := range route.In {
		if p.Rank == t.Rank() {
			runs[i] = words[ownFrom:ownTo]
		} else {
			runs[i], arrivals = arrivals[:p.Count], arrivals[p.Count:]
		}
	}
	return marksOf(t.frame, runs[0], runs[1]), nil
}

// slotsOf returns the place of each key in stable order.
func (t *table) slotsOf(keys columns.Column) []int {
	order, slots := scratch.Numbers[int](t.frame, keys.Rows), scratch.Numbers[int](t.frame, keys.Rows)
	columns.Order(t.plan.Ascending(), order, nil, []columns.Column{keys})
	for slot, row := range order {
		slots[row] = slot
	}
	return slots
}

// exchangeTexts is exchangeWords for rows of any length.
func (t *table) exchangeTexts(links *plan.Links) ([]int64, error) {
	keys := ranks.Ragged[byte]{Offsets: scratch.Numbers[int](t.frame, len(t.rows)+1)}
	keys.Values = columns.EncodeTexts(t.plan, keys.Offsets, t.rows, t.by)
	route, shares, err := routeOf(t, splitters.Texts(len(t.rows), func(i int) string { return raw.String(keys.At(i)) }))
	if err != nil {
		return nil, err
	}
	arrivals, err := ranks.ForwardRagged(t.Comm, t.frame, route, keys)
	if err != nil {
		return nil, err
	}
	ownFrom, ownTo := ranks.Place(route.Out, t.Rank())
	sent := ownTo - ownFrom + route.Leaving(t.Rank())
	t.stats.BytesSent = int64(keys.Offsets[sent] - (keys.Offsets[ownTo] - keys.Offsets[ownFrom]))
	t.lap(&t.stats.Exchange)

	links.Route, links.Slots = route, t.slotsOf(columns.OfOffsets(arrivals.Offsets, arrivals.Values))
	return shares, nil
}
