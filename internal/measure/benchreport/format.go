// Package benchreport joins, prints and plots the reports of the suites and of the peers.
//
// A report may come from a file, so every string in it is treated as a user's text.
package benchreport

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lanesort/lanesort/internal/measure/results"
)

// A Format is a way to print a report.
type Format func(w *bufio.Writer, r *results.Report) error

// The formats that are also used without a name from the user.
var (
	Table Format = writeTable
	JSON  Format = writeJSON
)

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	switch name {
	case "table":
		return Table, nil
	case "go":
		return writeGo, nil
	case "json":
		return JSON, nil
	case "csv":
		return writeCSV, nil
	default:
		return nil, fmt.Errorf("unknown format %q: want table, go, json or csv", name)
	}
}

// Write prints r to w.
func (f Format) Write(w io.Writer, r *results.Report) error {
	buffered := bufio.NewWriter(w) // it keeps the first error for Flush
	if err := f(buffered, r); err != nil {
		return err
	}
	return buffered.Flush()
}

func writeJSON(w *bufio.Writer, r *results.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// printable returns s, quoted if it could break a line, a column or a terminal.
func printable(s string) string {
	if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}

// slug returns s with only what is safe in the name of a file or a benchmark.
func slug(s string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, s)
}

// grouped returns n with commas between its thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func isDistributed(row results.Row) bool { return row.Scaling != "" }

func isOfContest(row results.Row) bool { return row.Contest != "" }

// transport says what the ranks of a distributed row were.
func transport(r *results.Report) string {
	if r.MPI == "" {
		return "ranks in one process"
	}
	return printable(r.MPI)
}

// groupBy returns the rows that share each key, in order of first appearance.
func groupBy[K comparable](rows []results.Row, key func(results.Row) K) (groups [][]results.Row) {
	index := map[K]int{}
	for _, row := range rows {
		i, seen := index[key(row)]
		if !seen {
			i = len(groups)
			index[key(row)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], row)
	}
	return groups
}
