package benchreport

import (
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure/results"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

func TestAScalarRankShowsInEveryFormat(t *testing.T) {
	r, cpu := sample(), profiles.CPU{Brand: "Xeon", Model: 85}
	r.Rows[5].Kernels = []string{"pdq", "radix"}
	r.Setups = []results.Setup{
		{Ranks: []int{0, 1, 3}, CPU: cpu, ISA: "avx2", Profile: "tuned.json", Kernels: []string{"pdq"}},
		{Ranks: []int{2}, CPU: cpu, ISA: "scalar", Profile: "the\ndefaults", Kernels: []string{"radix"}},
	}
	for format, want := range map[string]string{
		"table": `cpu      Xeon (avx2), model 85, on ranks 0-1, 3
profile  tuned.json
kernels  pdq
cpu      Xeon (scalar), model 85, on rank 2
profile  "the\ndefaults"
kernels  radix
`,
		"go": "cpu: Xeon (avx2) + Xeon (scalar)\n", "csv": "hypercube,pdq+radix,", "json": `"isa": "scalar"`,
	} {
		if got := printed(t, format, r); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
