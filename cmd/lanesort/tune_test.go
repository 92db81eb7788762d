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
	return filepath.Join(dir, (&profiles.Profile{CPU: profiles.Host(), ISA: allowedISA()}).FileName())
}

func TestTuneOnOwnKeysAndFindTheProfile(t *testing.T) {
	path, keys := withOwnConfig(t), ""
	for i := range 2000 {
		keys += strconv.Itoa(i*7919%251) + "\n"
	}
	inDirWith(t, map[string]string{"keys.txt": keys})
	other := profiles.Rule{KeyBits: 64, Kernel: "pdq"}
	old, err := json.Marshal(profiles.Profile{Version: 1, CPU: profiles.Host(), ISA: allowedISA(), Rules: []profiles.Rule{other}})
	check(t, err)
	check(t, os.WriteFile(path, old, 0o666))

	if got := run(t, "", self, "tune", "--quick", "--input", "keys.txt", "--type", "uint8"); got.ExitCode != 0 || !strings.Contains(got.Stdout, "8-bit keys") {
		t.Fatalf("got %+v", got)
	}
	p, err := profiles.Load(path)
	check(t, err)
	if p.Rules[0].KeyBits != 8 || !slices.ContainsFunc(p.Rules, func(r profiles.Rule) bool { return r.KeyBits == 64 && r.Kernel == "pdq" }) {
		t.Errorf("want rules for 8 bits, and the old one for 64: %+v", p.Rules)
	}
	if got := run(t, "", self, "info"); got.ExitCode != 0 || !strings.Contains(got.Stdout, filepath.Base(path)) {
		t.Errorf("info does not show the profile: %+v", got)
	}
}

func TestTuneFailsBeforeItStarts(t *testing.T) {
	inDirWith(t, map[string]string{"few.txt": "1\n2\n"})
	wantFailure(t, run(t, "", self, "tune", "-o", "absent/profile.json"), "cannot write")
	wantFailure(t, run(t, "", self, "tune", "-o", "p.json", "--input", "few.txt"), "too few")
	wantFailure(t, run(t, "", self, "tune", "-o", "few.txt", "--input", "few.txt"), "would replace")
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
