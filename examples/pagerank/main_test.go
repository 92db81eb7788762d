package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	"github.com/lanesort/lanesort/examples/internal/launchtest"
)

// sample has dangling nodes, a loop, a repeated edge, a weight of 0, and names
// that look like numbers.
const sample = "testdata/links.csv"

// sampleOutput comes from solving its linear system by elimination.
const sampleOutput = `8 nodes, 12 edges from "page" to "link", weighted by "clicks"
2.7521e-01 "home"
2.4434e-01 "docs"
1.2840e-01 "blog"
9.7175e-02 "7"
8.6387e-02 "faq, old"
6.2082e-02 "café"
6.1559e-02 "007"
4.4850e-02 "orphan"
`

func TestInProcess(t *testing.T) {
	launchtest.InProcess(t, sampleOutput, func(c *comm.Comm, out io.Writer) error { return run(c, out, sample, true, 10) })
}

func TestUnderMPI(t *testing.T) { launchtest.UnderMPI(t, sampleOutput, sample) }

// serial iterates with the dense matrix of the chances of going from node to node.
func serial(n int, edges []edge) []float64 {
	chances, totals := make([]float64, n*n), make([]float64, n)
	for _, e := range edges {
		chances[int(e.from)*n+int(e.to)] += e.weight
		totals[e.from] += e.weight
	}
	for k, weight := range chances {
		if chances[k] = 1 / float64(n); totals[k/n] > 0 {
			chances[k] = 0.15/float64(n) + 0.85*weight/totals[k/n]
		}
	}
	scores := slices.Repeat([]float64{1 / float64(n)}, n)
	for range 300 {
		next := make([]float64, n)
		for k, chance := range chances {
			next[k%n] += scores[k/n] * chance
		}
		scores = next
	}
	return scores
}

func TestRandomGraphs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int64{1, 3, 60} {
		g := graph{names: make([]string, n)}
		for range 3 * n {
			g.edges = append(g.edges, edge{r.Int64N(n), r.Int64N(1 + r.Int64N(n)), float64(r.IntN(5))})
		}
		want := serial(int(n), g.edges)
		for _, ranks := range []int{1, 2, 5, 11} {
			err := local.Run(ranks, func(c *comm.Comm) error {
				nodes, edges, err := distribute(c, g)
				if err != nil {
					return err
				}
				scores, err := pageRank(c, nodes, edges)
				for i, got := range scores {
					if node := nodes.Global(i); !(math.Abs(got-want[node]) < 1e-10) {
						return fmt.Errorf("node %d has %v, want %v", node, got, want[node])
					}
				}
				return err
			})
			if err != nil {
				t.Errorf("%d nodes on %d ranks: %v", n, ranks, err)
			}
		}
	}
}

func runOnText(t *testing.T, text string, header bool, top uint) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "edges.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := local.Run(2, func(c *comm.Comm) error { return run(c, &out, path, header, top) })
	return out.String(), err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	data, err := os.ReadFile(sample)
	clean := strings.ReplaceAll(string(data), "\r", "") // in case Git added them
	utf16, err2 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err := cmp.Or(err, err2); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16,
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n\n \t\n,,\n"),
		"spaces":           strings.NewReplacer("home", " home\u00a0", "\n", " \n", `,"`, `, "`).Replace(clean),
		"separate accent":  strings.ReplaceAll(clean, "é", "e\u0301"),
		"no final newline": strings.TrimSpace(clean),
	} {
		if got, err := runOnText(t, text, true, 10); err != nil || got != sampleOutput {
			t.Errorf("%s: error %v, and output\n%s", name, err, got)
		}
	}
}

func TestNoHeaderAndNoWeights(t *testing.T) {
	const want = "3 nodes, 3 edges\n3.3333e-01 \"1\"\n3.3333e-01 \"2\"\n"
	if got, err := runOnText(t, "3,2\n2,1\n1,3\n", false, 2); err != nil || got != want {
		t.Errorf("error %v, and output\n%s", err, got)
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "no edges",
		"from,to\n":              "no edges",
		"from;to\na;b\n":         `line 1: "from;to": want 2 or 3 columns, separated by commas`,
		"from,to\ra,b\r":         `line 1: "from,to\ra,b" has a line break`,
		"a,b,1\nc,d,2\n":         `line 1: "a,b,1" looks like an edge`,
		"a,b\nb,c\n":             `line 2: "b,c" repeats a name from the header`,
		"from,to\n\na,\n":        `line 3: "a," has an empty field`,
		"from,to\na,b,1\n":       `line 2: "a,b,1" has 3 columns, but the first line has 2`,
		"from,to\na,caf\xe9\n":   "line 2: text must be UTF-8",
		"from,to\na,b\"\n":       `parse error on line 2, column 4: bare "`,
		"from,to,w\na,b,\"1,5\"": `line 2: the weight "1,5"`,
		"from,to,w\na,b,-1\n":    `line 2: the weight "-1"`,
		"from,to,w\na,b,NaN\n":   `line 2: the weight "NaN"`,
		"from,to,w\na,b,Inf\n":   `line 2: the weight "Inf"`,
	} {
		if out, err := runOnText(t, text, true, 10); out != "" || !strings.Contains(fmt.Sprint(err), "edges.csv: "+want) {
			t.Errorf("%q: got %q and %v, want the error %s", text, out, err, want)
		}
	}
}
