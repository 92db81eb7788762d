package benchreport

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/results"
)

func TestNoiseIsJudgedByTheQuartiles(t *testing.T) {
	for _, test := range []struct {
		rounds []float64
		noisy  bool
	}{
		{[]float64{100, 100}, true},
		{[]float64{100, 110, 120}, false},
		{[]float64{100, 101, 170}, true}, // its median absolute deviation is only 1%
		{[]float64{100, 101, 900, 102, 103}, false},
		{[]float64{100, 101, 900, 102, 170}, true},
	} {
		if got := quartilesOf(test.rounds).Noisy(); got != test.noisy {
			t.Errorf("%v is noisy: %v", test.rounds, got)
		}
	}
}

func TestDoubtfulSpeedupsAreMarked(t *testing.T) {
	if table := printed(t, "table", sample()); strings.Contains(table, "?") {
		t.Errorf("a steady run is marked:\n%s", table)
	}
	noisyBaseline, tooGood := sample(), sample()
	noisyBaseline.Rows[4].SamplesNs[0] /= 2
	tooGood.Rows[5].KeysPerSecond = 3.4 * tooGood.Rows[4].KeysPerSecond
	for want, r := range map[string]*results.Report{"1.50x?": noisyBaseline, "3.40x?": tooGood} {
		if table := printed(t, "table", r); !strings.Contains(table, want) || !strings.Contains(table, "? Too noisy") {
			t.Errorf("no %q with its footnote in\n%s", want, table)
		}
		if csv := printed(t, "csv", r); !strings.Contains(strings.Split(csv, "\n")[6], ",,true,") {
			t.Errorf("the last row is not noisy in\n%s", csv)
		}
		if texts := textOf(t, Charts(r)[1]); !slices.Contains(texts, "too noisy to trust") {
			t.Errorf("the chart for %s has only %q", want, texts)
		}
	}
}
