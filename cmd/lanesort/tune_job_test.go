package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// A node is a rank of a made-up cluster, whose kinds of CPU differ by their vendor.
type node struct{ host, vendor string }

func (n node) profile() *profiles.Profile {
	return &profiles.Profile{Version: 1, CPU: profiles.CPU{Arch: "amd64", Vendor: n.vendor}, ISA: "scalar"}
}

func (n node) seat() seat { return seat{n.host, n.profile().FileName()} }

var mixedCluster = []node{{"a", "x"}, {"a", "x"}, {"a", "y"}, {"b", "x"}, {"c", "z"}, {"c", "z"}}

// A clusterRun is what lanesort tune did on a made-up cluster.
type clusterRun struct {
	stdout   strings.Builder
	measured []int    // the ranks that tuned, ascending
	replaced []string // the vendors of the old profiles that they were given
	errs     []error  // by rank
}

// tuneCluster runs the job with a measurement that fails on CPUs of one vendor, if any.
func tuneCluster(t *testing.T, nodes []node, output, failingVendor string) *clusterRun {
	t.Helper()
	got := &clusterRun{errs: make([]error, len(nodes))}
	var lock sync.Mutex
	check(t, local.Run(len(nodes), func(c *comm.Comm) error {
		own := nodes[c.Rank()]
		measure := func(old *profiles.Profile) (tuning, error) {
			lock.Lock()
			defer lock.Unlock()
			got.measured = append(got.measured, c.Rank())
			if old != nil {
				got.replaced = append(got.replaced, old.CPU.Vendor)
			}
			if own.vendor == failingVendor {
				return tuning{}, errors.New("it broke")
			}
			return tuning{Profile: own.profile(), Report: "report of " + own.vendor}, nil
		}
		got.errs[c.Rank()] = tuneJob{seat: own.seat(), output: output, measure: measure, stdout: &got.stdout}.run(c)
		return nil
	}))
	slices.Sort(got.measured)
	slices.Sort(got.replaced)
	return got
}

func (r *clusterRun) wantFailure(t *testing.T, cause string) {
	t.Helper()
	for rank, err := range r.errs {
		if _, agreed := errors.AsType[*comm.RankError](err); !agreed || !strings.Contains(err.Error(), cause) {
			t.Errorf("rank %d got %v, want %q", rank, err, cause)
		}
	}
}

func TestEachKindIsTunedOnceAndWritten(t *testing.T) {
	config := filepath.Dir(withOwnConfig(t))
	inDirWith(t, nil)
	for output, folder := range map[string]string{"new/": "new", ".": ".", "": config} {
		got := tuneCluster(t, mixedCluster, output, "")
		check(t, errors.Join(got.errs...))
		if !slices.Equal(got.measured, []int{0, 2, 4}) || strings.Count(got.stdout.String(), "Wrote") != 3 {
			t.Errorf("-o %q: ranks %v tuned, and printed:\n%s", output, got.measured, &got.stdout)
		}
		for _, n := range mixedCluster {
			p, err := profiles.Load(filepath.Join(folder, n.seat().Kind))
			if err != nil || p.CPU.Vendor != n.vendor || strings.Count(got.stdout.String(), "report of "+n.vendor) != 1 {
				t.Errorf("-o %q: %v has %+v, %v, after:\n%s", output, n, p, err, &got.stdout)
			}
		}
		if again := tuneCluster(t, mixedCluster, output, ""); got.replaced != nil || !slices.Equal(again.replaced, []string{"x", "y", "z"}) {
			t.Errorf("-o %q: the tuners had the old profiles of %v, and then of %v", output, got.replaced, again.replaced)
		}
	}
}

func TestOneFileTakesOneKind(t *testing.T) {
	inDirWith(t, nil)
	got := tuneCluster(t, mixedCluster, "one.json", "")
	got.wantFailure(t, "need 3 profiles")
	if wantDir(t, nil); len(got.measured) > 0 {
		t.Errorf("ranks %v tuned first", got.measured)
	}
	check(t, errors.Join(tuneCluster(t, []node{{"a", "x"}, {"b", "x"}}, "one.json", "").errs...))
	_, err := os.Stat("one.json")
	check(t, err)
}

func TestAFailedTuningWritesNoProfile(t *testing.T) {
	files := map[string]string{mixedCluster[0].seat().Kind: "old"}
	inDirWith(t, files)
	tuneCluster(t, mixedCluster, ".", "y").wantFailure(t, "rank 2: it broke")
	wantDir(t, files)
}

func TestAHostHasOneTunerInATurn(t *testing.T) {
	for _, test := range []struct {
		seats []seat
		want  [][]int
	}{
		{[]seat{{"a", "x"}, {"a", "x"}, {"b", "x"}}, [][]int{{0}}},
		{[]seat{{"a", "x"}, {"a", "x"}, {"b", "y"}, {"b", "y"}}, [][]int{{0, 2}}},
		{[]seat{{"a", "x"}, {"a", "y"}, {"b", "z"}}, [][]int{{0, 2}, {1}}},
		{[]seat{{"a", "x"}, {"a", "y"}, {"b", "x"}, {"b", "y"}}, [][]int{{0, 3}}},
	} {
		if got := turnsOf(test.seats); !slices.EqualFunc(got, test.want, slices.Equal) {
			t.Errorf("%v take the turns %v, want %v", test.seats, got, test.want)
		}
	}
}
