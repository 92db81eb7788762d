package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/sorting/engine"
	profiles "github.com/lanesort/lanesort/tuning-profiles"
)

// withOwnConfig gives the test an empty config folder, and returns the path of
// the user's profile there.
func withOwnConfig(t *testing.T) string {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	dir, err := profiles.UserDir()
	check(t, err)
	check(t, os.MkdirAll(dir, 0o777))
	return filepath.Join(dir, engine.Here().ProfileName())
}

func TestTuneOnOwnKeysAndFindTheProfile(t *testing.T) {
	path, keys := withOwnConfig(t), ""
	for i := range 2000 {
		keys += strconv.Itoa(i*7919%251) + "\n"
	}
	inDirWith(t, map[string]string{"keys.txt": keys})
	other := profiles.Rule{KeyBits: 64, Kernel: "pdq"}
	record := &profiles.Tuning{Gains: []profiles.Gain{{KeyBits: 64, Percent: 7, Margin: 1}}}
	old, err := json.Marshal(profiles.Profile{Version: 1, CPU: profiles.Host(), ISA: engine.Here().Target.Name, Rules: []profiles.Rule{other}, Tuned: record})
	check(t, err)
	check(t, os.WriteFile(path, old, 0o666))

	if got := run(t, "", self, "tune", "--quick", "--input", "keys.txt", "--type", "uint8"); got.ExitCode != 0 || !strings.Contains(got.Stdout, "8-bit keys") {
		t.Fatalf("got %+v", got)
	}
	p, err := profiles.Load(path)
	check(t, err)
	if !slices.ContainsFunc(p.Rules, func(r profiles.Rule) bool { return r.KeyBits == 64 }) {
		t.Errorf("want the old rule for 64 bits: %+v", p.Rules)
	}
	got := run(t, "", self, "info")
	for _, want := range []string{filepath.Base(path), "tuned on " + p.Tuned.At.Format(time.DateOnly), "by lanesort " + p.Tuned.By, "gain on 64-bit keys: +7.0% ± 1.0%"} {
		if got.ExitCode != 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("info does not show %q: %+v", want, got)
		}
	}
}

func TestQuickByEnvironment(t *testing.T) {
	for value, want := range map[string]bool{"": false, "0": false, "1": true, "soon": false} {
		t.Setenv("LANESORT_TUNE_QUICK", value)
		if got, err := quickByEnvironment(); got != want || (err != nil) != (value == "soon") {
			t.Errorf("%q gives %v, %v", value, got, err)
		}
	}
}

func TestBrokenProfileIsNamedAndSurvivesAnInterrupt(t *testing.T) {
	path := withOwnConfig(t)
	check(t, os.WriteFile(path, []byte(`{"version": 1,`), 0o666))
	got := run(t, "", self, "info")
	if wantFailure(t, got, "cut short"); !strings.Contains(got.Stdout, "passed over: profile") {
		t.Errorf("info does not say what it passed over: %+v", got)
	}
	wantFailure(t, run(t, "1\n", self, "sort", "-", "-o", "-"), filepath.Base(path))

	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	cmd := exec.CommandContext(t.Context(), self, "tune")
	check(t, cmd.Start())
	time.Sleep(500 * time.Millisecond)
	check(t, cmd.Process.Signal(os.Interrupt))
	err := cmd.Wait()
	data, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); cmd.ProcessState.ExitCode() == 1 || err == nil || string(data) != `{"version": 1,` || len(files) != 1 {
		t.Errorf("tune ended with %v, and left %q among %v", err, data, files)
	}
}
