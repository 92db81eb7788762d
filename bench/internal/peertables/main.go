// Peertables writes the figures of the peers benchmark into the tables and charts of a page.
//
//	make bench-peers | go run ./bench/internal/peertables docs/performance.md
//
// It passes its input on to its output. A table follows a comment that says what it holds,
// by a regular expression for "ROW/PEER", and is left alone if no such row was measured.
//
//	<!-- grid: EXPR -->    ratios, by the groups of EXPR that are named row and column
//	<!-- list: EXPR -->    the times and the ratio of each
//	<!-- losses: EXPR -->  how many ratios are below 1, and the worst, by the group named row
//	<!-- chart: EXPR -->   a bar for each ratio, in the image that follows, whose text is its title
package main

import (
	"io"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: peertables PAGE < RESULTS")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal("peertables: ", err)
	}
}

func run(path string) error {
	printed, err := io.ReadAll(io.TeeReader(os.Stdin, os.Stdout))
	if err != nil {
		return err
	}
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	results := readResults(string(printed))
	filled, err := fillTables(string(page), results)
	if err != nil {
		return err
	}
	if err := drawCharts(filled, filepath.Dir(path), results); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(filled), 0o666)
}
