package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const printed = `ns an item          peer          ours   peer's    ratio   error  target
sort/uint64/100                                vqsort        2.00     1.00    0.50x    1.2%   1.00x  missed
sort/uint64/1e6                                vqsort        1.00    12.30   12.30x    1.2%   1.00x  met
sort/uint32/1e6                                GNU sort      2.00     3.00    1.50x    0.1%
`

func TestFillTables(t *testing.T) {
	for marker, want := range map[string]string{
		"<!-- grid: sort/(?P<column>.*)/(?P<row>.*)/ -->\n": "|  | uint64 | uint32 |\n|---|---|---|\n| 100 | 0.50 |  |\n| 1e6 | 12 | 1.50 |\n",
		"<!-- list: .*/GNU -->\n": "| Work | Peer | Lanesort, ns an item | Peer, ns an item | Ratio |\n|---|---|---|---|---|\n" +
			"| sort/uint32/1e6 | GNU sort | 2.00 | 3.00 | 1.50 |\n",
		"<!-- losses: (?P<row>sort)/ -->\n": "| Work | Ratios below 1 | The lowest | Its input |\n|---|---|---|---|\n| sort | 1 of 3 | 0.50 | sort/uint64/100 |\n",
		"<!-- list: unmeasured -->\n":       "| old |\n",
	} {
		got, err := fillTables("Before\n"+marker+"| old |\n\nAfter\n", readResults(printed))
		if want = "Before\n" + marker + want + "\nAfter\n"; got != want || err != nil {
			t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
		}
	}
}

func TestDrawCharts(t *testing.T) {
	dir := t.TempDir()
	if err := drawCharts("<!-- chart: sort/(?P<row>.*)/1e6/ -->\n![A title](bars.svg)\n", dir, readResults(printed)); err != nil {
		t.Fatal(err)
	}
	svg, err := os.ReadFile(filepath.Join(dir, "bars.svg"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"A title": true, "uint64": true, "12 over vqsort": true, "1.50 over GNU sort": true, "0.50 over vqsort": false} {
		if got := strings.Contains(string(svg), ">"+text+"<"); got != want {
			t.Errorf("the chart shows %q: %v, want %v", text, got, want)
		}
	}
}
