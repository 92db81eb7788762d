package benchreport

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/lanesort/lanesort/internal/measure/results"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample() *results.Report {
	row := func(algorithm, scaling string, keys int64, ranks int, ns float64) results.Row {
		r := results.Row{
			Algorithm: algorithm, Kernel: "pdq", Type: "uint64", Distribution: "range-1000", Payload: "none",
			Scaling: scaling, Size: keys, Keys: keys, Ranks: ranks, Oversubscribed: ranks > 2,
			Batch: 1, SamplesNs: []float64{ns, ns, ns}, MedianNs: ns, Spread: 0.02, KeysPerSecond: 1e9 * float64(keys) / ns,
			Phases: []results.Phase{{Name: "split", MedianNs: ns / 4}, {Name: "sort", MedianNs: 3 * ns / 4}}, Imbalance: 1.25, SizeStdDev: 7,
		}
		if scaling != "" {
			r.Bytes, r.AlltoallvNs = 8*keys, ns/10
		}
		return r
	}
	return &results.Report{OS: "linux", Rows: []results.Row{
		row("registry", "", 100, 1, 250), row("slices", "", 100, 1, 2000),
		row("registry", "", 1e6, 1, 4e6), row("slices", "", 1e6, 1, 8e7),
		row("hypercube", "strong", 1e5, 2, 6e5), row("hypercube", "strong", 1e5, 4, 4e5),
	}}
}

func printed(t *testing.T, format string, r *results.Report) string {
	f, err := ParseFormat(format)
	check(t, err)
	var out strings.Builder
	check(t, f.Write(&out, r))
	return out.String()
}

func TestTable(t *testing.T) {
	table := printed(t, "table", sample())
	words := strings.Join(strings.Fields(table), " ")
	for _, want := range []string{
		"uint64 range-1000 none 1,000,000 registry (pdq) 4.00 ms 2.0% 250 20.0x",
		"none 100,000 2 600 µs 2.0% 167 1.00x",
		"none 100,000 4* 400 µs 2.0% 250 1.50x 75.0% 2.00 20.0 1.250 7.0 split 25, sort 75 * More ranks than cores",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
}

func parseGo(t *testing.T, r *results.Report) (parsed []*benchfmt.Result) {
	reader := benchfmt.NewReader(strings.NewReader(printed(t, "go", r)), "")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.Result:
			parsed = append(parsed, record.Clone())
		case *benchfmt.SyntaxError:
			t.Error(record)
		}
	}
	if len(parsed) != 3*len(r.Rows) {
		t.Fatalf("got %d results, want one for each round", len(parsed))
	}
	return parsed
}

func TestBenchstatReadsGo(t *testing.T) {
	last := parseGo(t, sample())[17]
	const name = "Distributed/algorithm=hypercube/type=uint64/distribution=range-1000/payload=none/size=100000/scaling=strong/ranks=4/oversubscribed=true"
	seconds, _ := last.Value("sec/op")
	rate, _ := last.Value("keys/s")
	if last.Name.String() != name || seconds < 3.99e-4 || seconds > 4.01e-4 || rate != 2.5e8 || last.GetConfig("goos") != "linux" {
		t.Errorf("got %s: %+v", last.Name, last)
	}
}

func TestCSV(t *testing.T) {
	const last = "hypercube,pdq,uint64,range-1000,,none,strong,100000,100000,4,true,3,400000.00,0.0200,250000000,1.500,1.2500,7.0,,100000,,300000,,,,,false,0.750,2000000000,20000000000,,,\n"
	text := printed(t, "csv", sample())
	if records, err := csv.NewReader(strings.NewReader(text)).ReadAll(); err != nil || len(records) != 7 || !strings.HasSuffix(text, last) {
		t.Errorf("%v in\n%s", err, text)
	}
}

// textOf returns the pieces of text in a chart, which must be well-formed XML.
func textOf(t *testing.T, c Chart) (texts []string) {
	var svg strings.Builder
	check(t, c.WriteSVG(&svg))
	for decoder := xml.NewDecoder(strings.NewReader(svg.String())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		check(t, err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestCharts(t *testing.T) {
	want := map[string][]string{
		"kernels-uint64-range-1000.svg":              {"registry", "slices.Sort", "1,000,000", "500"},
		"strong-100000-uint64-range-1000.svg":        {"hypercube", "perfect scaling", "more ranks than cores", "2", "4", "Alltoallv", "quartiles of the rounds"},
		"phases-strong-100000-uint64-range-1000.svg": {"hypercube, ranks = 4", "split", "sort", "400 µs ± 2%"},
	}
	charts := Charts(sample())
	if len(charts) != len(want) {
		t.Fatalf("got %d charts", len(charts))
	}
	for _, c := range charts {
		texts := textOf(t, c)
		if labels := want[c.FileName]; labels == nil || slices.ContainsFunc(labels, func(l string) bool { return !slices.Contains(texts, l) }) {
			t.Errorf("%s has %q, want %q among them", c.FileName, texts, labels)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{"=1+1", " @a,\"b\"", "../<b>&$x$", "a\nBenchmarkX 1 1 ns/op", "\x1b[2J\x00\xff"} {
		r := sample()
		r.Input, r.CPU.Brand, r.MPI, r.Profile = text, text, text, text
		for i := range r.Rows {
			r.Rows[i].Type, r.Rows[i].Kernel = text, text
		}

		if table := printed(t, "table", r); strings.Count(table, "\n") != 1+strings.Count(printed(t, "table", sample()), "\n") || strings.Contains(table, "\x1b") {
			t.Errorf("%q broke the table:\n%s", text, table)
		}
		if _, parts := parseGo(t, r)[0].Name.Parts(); len(parts) != 5 {
			t.Errorf("%q broke a name into %q", text, parts)
		}
		records, err := csv.NewReader(strings.NewReader(printed(t, "csv", r))).ReadAll()
		check(t, err)
		for _, cell := range records[1] {
			if strings.IndexAny(strings.TrimSpace(cell), "=@") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
		for _, c := range Charts(r) {
			if filepath.Base(c.FileName) != c.FileName || !slices.Contains(textOf(t, c), c.title) || !strings.Contains(c.title, printable(text)) {
				t.Errorf("%q gave the chart %q, titled %q", text, c.FileName, c.title)
			}
		}
	}
}
