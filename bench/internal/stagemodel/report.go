package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A report has a row for each case, and a column for each processor.
type report struct {
	rows    []heading
	columns []column
}

type column struct {
	title    string
	modelled bool
	cells    map[string]cell // by the name of the case
}

// A cell is the cost of a word. The twin's is zero if there is none.
type cell struct{ assembly, twin float64 }

func (c cell) speedup() float64 { return c.twin / c.assembly }

func (c cell) String() string {
	switch {
	case c.assembly == 0:
		return ""
	case c.twin == 0:
		return fmt.Sprintf("%.2f", c.assembly)
	default:
		return fmt.Sprintf("%.2f, %.1fx", c.assembly, c.speedup())
	}
}

// addColumn takes the cost of one call of each side of each case.
func (r *report) addColumn(c column, cases []heading, costs []float64) {
	c.cells = map[string]cell{}
	for _, h := range cases {
		next := func() float64 {
			cost := costs[0]
			costs = costs[1:]
			return cost / float64(h.Words)
		}
		found := cell{assembly: next()}
		if h.HasTwin {
			found.twin = next()
		}
		c.cells[h.Name] = found
		if !slices.Contains(r.rows, h) {
			r.rows = append(r.rows, h)
		}
	}
	r.columns = append(r.columns, c)
}

func (r *report) print(w io.Writer) {
	fmt.Fprint(w, "The cost of a key in assembly, and how many times as fast as the Go twin that is.\n\n| Stage |")
	for _, c := range r.columns {
		fmt.Fprintf(w, " %s |", c.title)
	}
	fmt.Fprintf(w, "\n|---|%s\n", strings.Repeat("---|", len(r.columns)))
	for _, h := range r.rows {
		note := ""
		if !h.Default {
			note = " (not the default)"
		}
		fmt.Fprintf(w, "| %s%s |", h.Name, note)
		for _, c := range r.columns {
			fmt.Fprintf(w, " %s |", c.cells[h.Name])
		}
		fmt.Fprintln(w)
	}
}

// check reports the default stages that some model gives less than the least speed-up.
func (r *report) check(least float64) error {
	if len(r.rows) == 0 {
		return errors.New("there is no such stage in assembly")
	}
	var slow []error
	for _, h := range r.rows {
		for _, c := range r.columns {
			if found := c.cells[h.Name]; c.modelled && h.Default && h.HasTwin && found.speedup() < least {
				slow = append(slow, fmt.Errorf("%s is a default, but gains only %.2fx in %s", h.Name, found.speedup(), c.title))
			}
		}
	}
	return errors.Join(slow...)
}
