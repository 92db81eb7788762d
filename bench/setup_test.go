package bench

import (
	"reflect"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

func TestUnlikeRanksAreAllNamed(t *testing.T) {
	usual := member{Setup{ISA: "avx2", Profile: "a.json"}, []string{"hybrid-avx2", ""}}
	scalar, other := member{Setup{ISA: "scalar", Profile: "a.json"}, []string{"radix", ""}}, usual
	other.Setup.CPU.Model = 17
	members := []member{usual, usual, scalar, usual, other}

	var got [][]int
	for _, s := range distinctSetups(members) {
		got = append(got, s.Ranks)
	}
	if want := [][]int{{0, 1, 3}, {2}, {4}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the setups have the ranks %v, want %v", got, want)
	}
	if first, all := kernelsOf(members, 0); first != "hybrid-avx2" || !slices.Equal(all, []string{"hybrid-avx2", "radix"}) {
		t.Errorf("all ranks have the kernels %q and %q", first, all)
	}
	if first, all := kernelsOf(members[:2], 0); first != "hybrid-avx2" || all != nil {
		t.Errorf("the first two have the kernels %q and %q", first, all)
	}
}

func TestReportHasTheSetupOfEveryRank(t *testing.T) {
	var report *Report
	check(t, local.Run(3, func(c *comm.Comm) error {
		r, err := Distributed(c, Config{Algorithms: list(exact), Sizes: []int64{100}, Rounds: 1})
		if c.Rank() == root {
			report = r
		}
		return err
	}))
	if s := report.Setups; len(s) != 1 || !slices.Equal(s[0].Ranks, []int{0, 1, 2}) || s[0].ISA != report.ISA || !slices.Contains(s[0].Kernels, report.Rows[0].Kernel) {
		t.Errorf("the setups are %+v", s)
	}
}
