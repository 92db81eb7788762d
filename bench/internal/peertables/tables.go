package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A result is one line of the benchmark.
type result struct {
	name, peer     string
	oursNs, peerNs string
	ratio          float64

	row, column string // in the table in hand
}

// A name may hold spaces, and is padded to 46 characters.
var resultLine = regexp.MustCompile(`(?m)^(\S.{45}\S*) +(\S.*?) +([\d.]+) +([\d.]+) +([\d.]+)x +[\d.]+%`)

func readResults(printed string) (results []result) {
	for _, m := range resultLine.FindAllStringSubmatch(printed, -1) {
		if ratio, err := strconv.ParseFloat(m[5], 64); err == nil {
			results = append(results, result{name: strings.TrimSpace(m[1]), peer: m[2], oursNs: m[3], peerNs: m[4], ratio: ratio})
		}
	}
	return results
}

var (
	markedTable = regexp.MustCompile(`(?m)^(<!-- (grid|list|losses): (.*) -->\n)(?:\|.*\n)*`)
	layouts     = map[string]func([]result) [][]string{"grid": grid, "list": list, "losses": losses}
)

func fillTables(page string, results []result) (string, error) {
	var problems []error
	page = markedTable.ReplaceAllStringFunc(page, func(old string) string {
		m := markedTable.FindStringSubmatch(old)
		chosen, err := choose(results, m[3])
		if problems = append(problems, err); len(chosen) == 0 {
			return old
		}
		return m[1] + markdown(layouts[m[2]](chosen))
	})
	return page, errors.Join(problems...)
}

func choose(results []result, expr string) (chosen []result, err error) {
	pattern, err := regexp.Compile("^(?:" + expr + ")")
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		id := r.name + "/" + r.peer
		if match := pattern.FindStringSubmatchIndex(id); match != nil {
			r.row, r.column = string(pattern.ExpandString(nil, "$row", id, match)), string(pattern.ExpandString(nil, "$column", id, match))
			chosen = append(chosen, r)
		}
	}
	return chosen, nil
}

func grid(results []result) [][]string {
	var rows, columns []string
	cells := map[[2]string]string{}
	for _, r := range results {
		rows, columns = appendNew(rows, r.row), appendNew(columns, r.column)
		cells[[2]string{r.row, r.column}] = ratioText(r.ratio)
	}
	table := [][]string{append([]string{""}, columns...)}
	for _, row := range rows {
		line := []string{row}
		for _, column := range columns {
			line = append(line, cells[[2]string{row, column}])
		}
		table = append(table, line)
	}
	return table
}

func list(results []result) [][]string {
	table := [][]string{{"Work", "Peer", "Lanesort, ns an item", "Peer, ns an item", "Ratio"}}
	for _, r := range results {
		table = append(table, []string{cmp.Or(r.row, r.name), r.peer, r.oursNs, r.peerNs, ratioText(r.ratio)})
	}
	return table
}

func losses(results []result) [][]string {
	var rows []string
	for _, r := range results {
		rows = appendNew(rows, r.row)
	}
	table := [][]string{{"Work", "Ratios below 1", "The lowest", "Its input"}}
	for _, row := range rows {
		all := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.row != row })
		worst := slices.MinFunc(all, func(a, b result) int { return cmp.Compare(a.ratio, b.ratio) })
		total := len(all)
		lost := len(slices.DeleteFunc(all, func(r result) bool { return r.ratio >= 1 }))
		table = append(table, []string{row, fmt.Sprint(lost, " of ", total), ratioText(worst.ratio), worst.name})
	}
	return table
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// ratioText leaves out digits that are far below the noise.
func ratioText(ratio float64) string {
	if ratio >= 10 {
		return fmt.Sprintf("%.0f", ratio)
	}
	return fmt.Sprintf("%.2f", ratio)
}

func markdown(table [][]string) string {
	var text strings.Builder
	for i, cells := range table {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	return text.String()
}
