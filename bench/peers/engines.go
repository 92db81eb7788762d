//go:build peers

package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lanesort/lanesort/internal/measure/race"
)

//go:embed time_engines.py
var enginesScript string

const stringZilla = "StringZilla" // the one engine that sorts no tables

// An engine that takes this many times as long as the fastest in a trial cannot be
// the best peer, even on a noisy machine. It sits out, which halves a contest's time.
const hopeless = 1.5

// engines are the peers that sort strings and tables. A request to one is
//
//	ROWS TYPE,TYPE,... FOLDER
//
// where a TYPE is Go's name for a column's, after a "-" if it descends. Nulls go
// last. Buffer B of column C, in Arrow's layout, is the folder's file C.B.
type engines struct{ pool }

func newEngines(dir, python, arrowGo string) *engines {
	children := []*child{newChild("arrow-go", []string{"GOMAXPROCS=1"}, arrowGo)}
	for _, name := range []string{"polars", "DuckDB", "pyarrow", stringZilla} {
		oneThread := []string{"POLARS_MAX_THREADS=1", "OMP_NUM_THREADS=1"} // the second is pyarrow's
		children = append(children, newChild(name, oneThread, python, "-c", enginesScript, name))
	}
	return &engines{pool{dir, children}}
}

// join adds to a heat the engines that might be the fastest at sorting n rows.
// After each deal, columns must return the new input.
func (e *engines) join(heat race.Heat, n int, columns func() []arrowColumn) (race.Heat, error) {
	var request string
	deal := func() (err error) {
		if err := heat.Deal(); err != nil {
			return err
		}
		request, err = e.write(n, columns())
		return err
	}
	if err := deal(); err != nil {
		return race.Heat{}, err
	}
	isTable := len(columns()) > 1
	var entrants []race.Contestant
	for _, c := range e.children {
		if !isTable || c.name != stringZilla {
			entrants = append(entrants, race.Contestant{Name: c.name, Run: func() (time.Duration, error) { return c.time(request) }})
		}
	}
	finalists, err := qualify(entrants)
	return race.Heat{Deal: deal, Contestants: slices.Concat(heat.Contestants, finalists)}, err
}

// write stores a table for the engines, and returns the request to sort it.
func (e *engines) write(n int, columns []arrowColumn) (request string, err error) {
	var types []string
	for c, column := range columns {
		types = append(types, column.typeName)
		for b, buffer := range column.buffers {
			if err := os.WriteFile(filepath.Join(e.dir, fmt.Sprintf("%d.%d", c, b)), buffer, 0o600); err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("%d %s %s", n, strings.Join(types, ","), e.dir), nil
}

// qualify runs each entrant once, and returns those that are not hopeless.
func qualify(entrants []race.Contestant) (finalists []race.Contestant, err error) {
	times := make([]time.Duration, len(entrants))
	for i, entrant := range entrants {
		if times[i], err = entrant.Run(); err != nil {
			return nil, err
		}
	}
	for i, entrant := range entrants {
		if float64(times[i]) < hopeless*float64(slices.Min(times)) {
			finalists = append(finalists, entrant)
		}
	}
	return finalists, nil
}
