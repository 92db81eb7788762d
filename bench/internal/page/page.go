// Package page reads and fills the figures of docs/performance.md.
//
// The page says which contests it shows, so that the peers benchmark can measure just
// those, and a report can replace figures but never adds or drops a row. A comment
// before a table or an image gives their names:
//
//	<!-- grid: corpus/sort/{row}/{column} -->  in each cell, the lead over the fastest peer
//	<!-- list: command/{row} -->               in each row, our time and the lead over each peer
//	<!-- chart: NAME NAME ... -->              a bar for each; the image's text is the title
//
// The corner of a table names its processor, and only reports from that one fill it. An
// empty corner takes any. In a grid, a dash is never measured, and a row called mean is
// the geometric mean of the others.
package page

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// A Page is a Markdown file with marked tables and charts.
type Page struct {
	path  string
	lines []string

	tables []table
	charts []chart
}

// A table is the cells of some lines of a page. Cells[0] is the head and cells[1] the rule.
type table struct {
	isGrid    bool
	template  string
	firstLine int
	cells     [][]string
}

type chart struct {
	contests    []string
	title, file string
}

const (
	firstRow   = 2 // of a table's cells, after the head and the rule
	listWidth  = 3 // a name, our time and the leads
	meanRow    = "mean"
	unmeasured = "-"
)

var (
	marker = regexp.MustCompile(`^<!-- (grid|list|chart): (.*) -->$`)
	image  = regexp.MustCompile(`^!\[(.*)\]\((.*)\)$`)
)

// Read returns the page in a file.
func Read(path string) (Page, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Page{}, err
	}
	p := Page{path: path, lines: strings.Split(string(text), "\n")}
	for i, line := range p.lines[:len(p.lines)-1] {
		mark := marker.FindStringSubmatch(line)
		if mark == nil {
			continue
		}
		if err := p.add(mark[1], mark[2], i+1); err != nil {
			return Page{}, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return p, nil
}

// add reads the table or the image that starts at a line.
func (p *Page) add(kind, names string, first int) error {
	if kind == "chart" {
		shown := image.FindStringSubmatch(p.lines[first])
		if shown == nil {
			return errors.New("no image follows the mark of a chart")
		}
		p.charts = append(p.charts, chart{strings.Fields(names), shown[1], shown[2]})
		return nil
	}
	t := table{isGrid: kind == "grid", template: names, firstLine: first}
	for _, line := range p.lines[first:] {
		if !strings.HasPrefix(line, "|") {
			break
		}
		var cells []string
		for cell := range strings.SplitSeq(strings.TrimSuffix(line[1:], "|"), "|") {
			cells = append(cells, strings.TrimSpace(cell))
		}
		if t.cells = append(t.cells, cells); len(cells) != len(t.cells[0]) || !t.isGrid && len(cells) != listWidth {
			return fmt.Errorf("this line of a %s has the wrong number of cells: %s", kind, line)
		}
	}
	if len(t.cells) <= firstRow {
		return fmt.Errorf("no table with rows follows the mark of a %s", kind)
	}
	p.tables = append(p.tables, t)
	return nil
}

// A figure is where a table shows a contest: a cell of a grid, or the rest of a list's row.
type figure struct {
	contest     string
	row, column int
}

func (t table) figures() (figures []figure) {
	for row := firstRow; row < len(t.cells); row++ {
		for column := 1; column < len(t.cells[row]) && (t.isGrid || column == 1); column++ {
			if t.cells[row][0] != meanRow && t.cells[row][column] != unmeasured {
				name := strings.NewReplacer("{row}", t.cells[row][0], "{column}", t.cells[0][column]).Replace(t.template)
				figures = append(figures, figure{name, row, column})
			}
		}
	}
	return figures
}

// Contests returns the names of all that the page shows.
func (p Page) Contests() (names []string) {
	for _, t := range p.tables {
		for _, f := range t.figures() {
			names = append(names, f.contest)
		}
	}
	for _, c := range p.charts {
		names = append(names, c.contests...)
	}
	return names
}
