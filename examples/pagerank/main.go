// Pagerank prints the nodes of a directed graph that have the highest PageRank.
//
//	pagerank [-top N] [-header=false] edges.csv
//
// The file has a header, and then a line for each edge: the name of the node
// that it leaves, that of the node that it enters, and perhaps a weight.
//
// Rank 0 reads the file. Edges and nodes are then dealt out independently, so
// either end of an edge may be on another rank.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/mpi"
	"github.com/lanesort/lanesort/datamap"
	"github.com/lanesort/lanesort/schedule"
)

const (
	damping   = 0.85  // the chance of following an edge, rather than jumping to any node
	tolerance = 1e-12 // for the change in a step, summed over all nodes
	maxSteps  = 200   // enough to reach it, if rounding allows
)

func main() {
	top := flag.Uint("top", 10, "the number of nodes to print")
	header := flag.Bool("header", true, "the first line names the columns")
	ranks := flag.Int("ranks", 4, "the number of ranks in this process; under mpirun, -np decides")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: pagerank [flags] edges.csv\nThe columns are from, to and, optionally, weight.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	err := mpi.RunAnywhere(*ranks, func(c *comm.Comm) error { return run(c, os.Stdout, flag.Arg(0), *header, *top) })
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(c *comm.Comm, out io.Writer, path string, header bool, top uint) (err error) {
	var g graph // empty, except on rank 0
	if c.Rank() == 0 {
		if g, err = readGraph(path, header); err != nil {
			return err
		}
	}
	nodes, edges, err := distribute(c, g)
	if err != nil {
		return err
	}
	scores, err := pageRank(c, nodes, edges)
	if err != nil {
		return err
	}
	if scores, _, err = comm.Gatherv(c, 0, scores, nil); err != nil || c.Rank() != 0 {
		return err
	}
	return report(out, g, scores, top)
}

// distribute gives each rank a block of the nodes of rank 0's graph, and an even
// share of its edges.
func distribute(c *comm.Comm, g graph) (*datamap.Map, []edge, error) {
	n := []int64{int64(len(g.names))}
	if err := comm.Bcast(c, 0, n); err != nil {
		return nil, nil, err
	}
	nodes, err := datamap.Block(c, n[0])
	if err != nil {
		return nil, nil, err
	}
	counts := make([]int, c.Size())
	for rank := range counts {
		counts[rank] = (len(g.edges) + rank) / c.Size()
	}
	edges, err := comm.Scatterv(c, 0, g.edges, counts, nil)
	return nodes, edges, err
}

// pageRank returns the scores of the caller's nodes. Those of all ranks sum to 1.
func pageRank(c *comm.Comm, nodes *datamap.Map, edges []edge) ([]float64, error) {
	froms, tos := make([]int64, len(edges)), make([]int64, len(edges))
	for i, e := range edges {
		froms[i], tos[i] = e.from, e.to
	}
	locals, s, err := nodes.LocalizeAll(froms, tos)
	if err != nil {
		return nil, err
	}
	from, to := locals[0], locals[1]

	// Each array has the caller's own nodes, and then ghosts for the others that
	// its edges touch.
	own, n := nodes.Len(), float64(nodes.GlobalLen())
	score := slices.Repeat([]float64{1 / n}, own+s.Wanted())
	inflow, outWeight := make([]float64, len(score)), make([]float64, len(score))

	for i, e := range edges {
		outWeight[from[i]] += e.weight
	}
	if err := schedule.Scatter(s, outWeight[own:], outWeight[:own], comm.Sum); err != nil {
		return nil, err
	}
	if err := schedule.Gather(s, outWeight[:own], outWeight[own:]); err != nil {
		return nil, err
	}

	for range maxSteps {
		if err := schedule.Gather(s, score[:own], score[own:]); err != nil {
			return nil, err
		}
		clear(inflow)
		for i, e := range edges {
			if e.weight > 0 {
				inflow[to[i]] += score[from[i]] * (e.weight / outWeight[from[i]])
			}
		}
		if err := schedule.Scatter(s, inflow[own:], inflow[:own], comm.Sum); err != nil {
			return nil, err
		}

		// A node with no way out shares its score among all.
		dangling := []float64{0}
		for i := range own {
			if outWeight[i] == 0 {
				dangling[0] += score[i]
			}
		}
		if err := comm.Allreduce(c, dangling, comm.Sum); err != nil {
			return nil, err
		}

		change := []float64{0}
		for i := range own {
			next := (1-damping)/n + damping*(inflow[i]+dangling[0]/n)
			change[0] += math.Abs(next - score[i])
			score[i] = next
		}
		if err := comm.Allreduce(c, change, comm.Sum); err != nil {
			return nil, err
		}
		if change[0] < tolerance {
			break
		}
	}
	return score[:own], nil
}

func report(out io.Writer, g graph, scores []float64, top uint) error {
	type node struct {
		name  string
		score float32 // so that rounding, which varies with the number of ranks, breaks no ties
	}
	nodes := make([]node, len(scores))
	for i, score := range scores {
		nodes[i] = node{g.names[i], float32(score)}
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name)) })

	text := fmt.Appendf(nil, "%d nodes, %d edges%s\n", len(g.names), len(g.edges), g.legend())
	for _, n := range nodes[:min(top, uint(len(nodes)))] {
		text = fmt.Appendf(text, "%.4e %q\n", n.score, n.name)
	}
	_, err := out.Write(text)
	return err
}
