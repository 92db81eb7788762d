package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// A graph numbers its nodes in the order of their first mention.
type graph struct {
	header  []string // nil if the file has none
	columns int
	names   []string
	numbers map[string]int64
	edges   []edge
}

type edge struct {
	from, to int64
	weight   float64
}

// maxWeight keeps sums of weights finite.
const maxWeight = 1e290

func readGraph(path string, header bool) (graph, error) {
	file, err := os.Open(path)
	if err != nil {
		return graph{}, err
	}
	defer file.Close()
	g := graph{numbers: map[string]int64{}}
	if err := g.read(file, header); err != nil {
		return graph{}, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

func (g *graph) read(file io.Reader, header bool) error {
	r := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	r.TrimLeadingSpace = true
	r.FieldsPerRecord = -1 // a line of spaces has one
	for {
		fields, err := r.Read()
		switch {
		case errors.Is(err, io.EOF) && len(g.edges) == 0:
			return errors.New("no edges")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		for i, field := range fields {
			fields[i] = norm.NFC.String(strings.TrimSpace(field)) // an accent has two encodings
		}
		if strings.Join(fields, "") == "" {
			continue
		}
		if err := g.add(fields, header); err != nil {
			line, _ := r.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func (g *graph) add(fields []string, header bool) error {
	if g.columns == 0 {
		g.columns = len(fields)
	}
	switch text := strings.Join(fields, ","); {
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return errors.New("text must be UTF-8, or UTF-16 with a byte-order mark")
	case strings.ContainsAny(text, "\r\n"):
		return fmt.Errorf("%.60q has a line break in a field: lines must end in LF or CRLF, and quotes be closed", text)
	case len(fields) != g.columns:
		return fmt.Errorf("%.60q has %d columns, but the first line has %d", text, len(fields), g.columns)
	case len(fields) < 2 || len(fields) > 3:
		return fmt.Errorf("%.60q: want 2 or 3 columns, separated by commas: from, to and perhaps weight", text)
	case slices.Contains(fields, ""):
		return fmt.Errorf("%.60q has an empty field", text)
	case header && g.header == nil:
		g.header = fields
		if _, err := strconv.ParseFloat(fields[len(fields)-1], 64); err == nil {
			return fmt.Errorf("%.60q looks like an edge: add a header, or pass -header=false", text)
		}
		return nil
	case header && (slices.Contains(g.header[:2], fields[0]) || slices.Contains(g.header[:2], fields[1])):
		return fmt.Errorf("%.60q repeats a name from the header: if the first line is an edge, pass -header=false", text)
	}

	e := edge{g.number(fields[0]), g.number(fields[1]), 1}
	if len(fields) == 3 {
		var err error
		if e.weight, err = strconv.ParseFloat(fields[2], 64); err != nil || math.IsNaN(e.weight) || e.weight < 0 || e.weight > maxWeight {
			return fmt.Errorf("the weight %.60q, in column 3, is not a plain number from 0 to %g, such as 1234.5", fields[2], maxWeight)
		}
	}
	g.edges = append(g.edges, e)
	return nil
}

func (g *graph) number(name string) int64 {
	number, known := g.numbers[name]
	if !known {
		number = int64(len(g.names))
		g.numbers[name], g.names = number, append(g.names, name)
	}
	return number
}

// legend says how the columns were taken, since only their order decides that.
func (g *graph) legend() string {
	switch len(g.header) {
	case 2:
		return fmt.Sprintf(" from %q to %q", g.header[0], g.header[1])
	case 3:
		return fmt.Sprintf(" from %q to %q, weighted by %q", g.header[0], g.header[1], g.header[2])
	default:
		return ""
	}
}
