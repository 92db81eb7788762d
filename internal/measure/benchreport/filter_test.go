package benchreport

import (
	"fmt"
	"strings"
	"testing"
)

func TestFilter(t *testing.T) {
	for want, cfg := range map[string]Choice{
		"registry slices registry slices hypercube hypercube <nil>": {Types: []string{"all"}, Distributions: []string{"range-1000"}},
		"registry slices <nil>":                                 {Sizes: []int64{100}},
		"slices slices hypercube <nil>":                         {Algorithms: []string{"hypercube", "slices"}, Sweep: []int{1, 4}},
		"hypercube hypercube <nil>":                             {Scalings: []string{"strong"}},
		"no row matches all the filters together":               {Algorithms: []string{"slices"}, Sweep: []int{2}},
		"no row has the payload index: they have none":          {Payloads: []string{"none", "index"}},
		"no row with the size 100000 matches the other filters": {Algorithms: []string{"slices"}, Sizes: []int64{100, 1e5}},
	} {
		rows, err := Filter(sample().Rows, cfg)
		var got []string
		for _, row := range rows {
			got = append(got, row.Algorithm)
		}
		if got := strings.Join(append(got, fmt.Sprint(err)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
