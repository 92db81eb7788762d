package page

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/results"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

const sample = `Before
<!-- grid: sort/{row}/{column} -->
| Zen 25/1, avx2 | 6 | whole |
|---|---|---|
| delay | 1.00 | 4.00? |
| height | 2.00 | - |
| mean | 1.41 | 4.00 |

<!-- grid: sort/{row}/{column} -->
| Xeon 6/85, avx512 | 6 |
|---|---|
| delay | 7.00 |

<!-- list: command/{row} -->
|  | ns | Leads |
|---|---|---|
| csv |  |  |

<!-- chart: sort/delay/6 command/csv -->
![A title](bars.svg)
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pageWith(t *testing.T, text string) (Page, error) {
	path := filepath.Join(t.TempDir(), "page.md")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return Read(path)
}

// reportOf returns one in which the peer takes half of lanesort's time.
func reportOf(contests ...string) *results.Report {
	r := &results.Report{CPU: profiles.CPU{Brand: "Zen", Family: 25, Model: 1}, ISA: "avx2"}
	for _, name := range contests {
		r.Rows = append(r.Rows,
			results.Row{Contest: name, Algorithm: results.Lanesort, Keys: 10, SamplesNs: []float64{80, 80, 80}, MedianNs: 80},
			results.Row{Contest: name, Algorithm: "GNU| <sort>", SamplesNs: []float64{40, 40, 40}, PeakBytes: 3 << 20})
	}
	return r
}

func filled(t *testing.T, r *results.Report) (text, svg string, kept []string) {
	p, err := pageWith(t, sample)
	check(t, err)
	kept, err = p.Fill(r)
	check(t, err)
	page, err := os.ReadFile(p.path)
	check(t, err)
	drawn, _ := os.ReadFile(filepath.Join(filepath.Dir(p.path), "bars.svg")) // empty if it was not drawn
	return string(page), string(drawn), kept
}

func TestAPartialRunReplacesOnlyItsOwnFigures(t *testing.T) {
	text, svg, kept := filled(t, reportOf("sort/delay/6", "sort/not-shown/6"))
	if want := strings.NewReplacer("| 1.00 |", "| **0.50** |", "1.41", "1.00").Replace(sample); text != want {
		t.Errorf("got\n%s\nwant\n%s", text, want)
	}
	if want := strings.Fields("sort/delay/whole sort/height/6 sort/delay/6 command/csv bars.svg"); !slices.Equal(kept, want) || svg != "" {
		t.Errorf("kept %q and drew %d bytes, want %q and no chart", kept, len(svg), want)
	}
}

func TestListsAndCharts(t *testing.T) {
	text, svg, _ := filled(t, reportOf("sort/delay/6", "command/csv"))
	if want := "| Zen 25/1, avx2 | ns | Leads |\n|---|---|---|\n| csv | 8.0 | **0.50** over GNU sort (3 MiB) |\n"; !strings.Contains(text, want) {
		t.Errorf("no %q in\n%s", want, text)
	}
	for _, want := range []string{">A title<", ">command/csv<", ">0.50 over GNU| &lt;sort&gt;<"} {
		if !strings.Contains(svg, want) {
			t.Errorf("the chart lacks %s", want)
		}
	}
}

func TestProcessorsAreNotMixed(t *testing.T) {
	p, err := pageWith(t, sample)
	check(t, err)
	r := reportOf("sort/delay/6")
	r.Runs = []results.Report{*r, {ISA: "avx512"}}
	if _, err := p.Fill(r); err == nil || !strings.Contains(err.Error(), "one at a time") {
		t.Errorf("got %v", err)
	}
}

func TestABrokenPageIsRefused(t *testing.T) {
	for want, text := range map[string]string{
		"page.md:2: this line of a grid": strings.Replace(sample, "| 2.00 | - |", "| 2.00 |", 1),
		"no image":                       strings.Replace(sample, "![", "[", 1),
		"no table":                       "<!-- list: {row} -->\n\n",
	} {
		if _, err := pageWith(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheManualsPageNamesItsContests(t *testing.T) {
	p, err := Read("../../../docs/performance.md")
	check(t, err)
	if names := p.Contests(); !slices.Contains(names, "corpus/sort/flight-delay/whole") {
		t.Errorf("it names only %q", names)
	}
}
