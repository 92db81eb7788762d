package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestBenchStoresResultsThatOpenAgain(t *testing.T) {
	inDirWith(t, map[string]string{"keys.txt": "title\n" + strings.Repeat("9\n4\n7\n", 100)})
	lanesort := func(args string) []string { return append([]string{"bench"}, strings.Fields(args)...) }
	wantSuccess(t, run(t, "", self, lanesort("--input keys.txt --ranks 2 --rounds 2 --format json -o run.json")...), "", "skipped line 1")
	stored, err := os.ReadFile("run.json")
	check(t, err)
	wantSuccess(t, run(t, "", self, lanesort("--from run.json --format json --plot new/charts")...), string(stored), "charts drawn")
	_, err = os.Stat("new/charts/strong-300-int64-input.svg")
	check(t, err)

	filtered := run(t, "", self, lanesort("--from run.json --algorithm hypercube --payload none --sweep 2 --size 300 --format csv")...)
	if lines := strings.Split(strings.TrimSpace(filtered.Stdout), "\n"); len(lines) != 2 || !strings.HasPrefix(lines[1], "hypercube,") {
		t.Errorf("got %+v, want a header and one row", filtered)
	}
	wantFailure(t, run(t, "", self, lanesort("--from run.json --type int8")...), "no row has the type int8")

	got := run(t, "", self, lanesort("--algorithm slices --type int8 --distribution zipf --payload none --size 1e2 --rounds 1 --plot .")...)
	if got.ExitCode != 0 || !strings.Contains(got.Stdout, " 100  slices ") || !strings.Contains(got.Stderr, "no chart") {
		t.Errorf("got %+v", got)
	}
}

func TestBenchJoinsTheResultsOfBothReleases(t *testing.T) {
	testdata, err := filepath.Abs("../../bench/testdata")
	check(t, err)
	inDirWith(t, nil)
	first, second := filepath.Join(testdata, "written-by-first-release.json"), filepath.Join(testdata, "written-by-second-release.json")
	joined := run(t, "", self, "bench", "--from", first, "--from", second, "--format", "json", "-o", "joined.json")
	wantSuccess(t, joined, "", "machines differ")

	got := run(t, "", self, "bench", "--from", "joined.json", "--plot", "charts")
	for _, want := range []string{"run 1 ", "run 2 ", "warning  the runs' machines differ", "efficiency"} {
		if got.ExitCode != 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("no %q in %+v", want, got)
		}
	}
	wantFailure(t, run(t, "", self, "bench", "--from", first, "--from", "joined.json", "-o", "joined.json"), "would replace")
}

func TestBenchFailsBeforeItStarts(t *testing.T) {
	files := map[string]string{"keys.txt": "2\n1\n"}
	inDirWith(t, files)
	failures := map[string]string{
		"--format xml":                           "want table, go, json or csv",
		"--size 100,000":                         "a comma separates sizes",
		"--size 1.5":                             "want whole numbers",
		"--rounds 0":                             "1 or more",
		"--from keys.txt --quick":                "[from quick]",
		"--from keys.txt --progress":             "[from progress]",
		"--input keys.txt --input other.txt":     `"keys.txt" was given first`,
		"--from=":                                "the name is empty",
		"--plot=":                                "the name is empty",
		"--input keys.txt --ranks 2 --seed 0":    "--seed has no effect",
		"--quick --size 10 --rounds 1 --ranks 2": "nothing to shorten",
		"--from keys.txt":                        "line 2",
		"-o absent/run.json":                     "cannot write",
		"--plot keys.txt":                        "cannot write",
		"--input keys.txt -o ./keys.txt":         "would replace",
		"--ranks 3 --sweep 4":                    "lanesort: cannot sweep",
	}
	if runtime.GOOS == "linux" {
		failures["--size 1e12 --type uint64"] = "GiB of memory"
		failures["--size 1e12 --ranks 2"] = "GiB of memory"
	}
	for args, want := range failures {
		got := run(t, "", self, append([]string{"bench"}, strings.Fields(args)...)...)
		if wantFailure(t, got, want); got.Stdout != "" || strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("%s: got %+v, want one line", args, got)
		}
	}
	wantDir(t, files)
}
