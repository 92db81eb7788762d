package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// shell runs script with the command as $0.
func shell(t *testing.T, script string) string {
	t.Helper()
	got := run(t, "", "sh", "-c", script, self)
	if got.ExitCode != 0 {
		t.Fatalf("%s: %+v", script, got)
	}
	return got.Stdout
}

func TestRedirectedStdoutIsNotReplaced(t *testing.T) {
	inDirWith(t, map[string]string{"in": "2\n1\n"})
	shell(t, `{ echo before; "$0" sort in -o /dev/stdout --ranks 2; echo after; } >log`)
	wantDir(t, map[string]string{"in": "2\n1\n", "log": "before\n1\n2\nafter\n"})
}

func TestBinaryThroughPipes(t *testing.T) {
	inDirWith(t, map[string]string{"keys": npyOf(t, []int16{3, -1, 2})})
	check(t, os.Symlink("/dev/stdin", "in.npy"))
	check(t, os.Symlink("/dev/stdout", "out.npy"))
	if got, want := shell(t, `cat keys | "$0" sort in.npy -o out.npy --ranks 2`), npyOf(t, []int16{-1, 2, 3}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFullDisk(t *testing.T) {
	files := map[string]string{"in.npy": npyOf(t, randomKeys(4000)), "out.txt": "old"}
	inDirWith(t, files)
	wantFailure(t, run(t, "", self, "sort", "in.npy", "-o", "/dev/full", "--ranks", "3"), "no space left on device")

	// 20 blocks end inside the share of a rank other than 0.
	const limited = `ulimit -f 20; exec "$0" sort in.npy --ranks 4 -o "$1"`
	wantFailure(t, run(t, "", "sh", "-c", limited, self, "in.npy"), `: writing "in.npy": file too large`)
	wantFailure(t, run(t, "", "sh", "-c", limited, self, "out.txt"), `: writing "out.txt": file too large`)
	wantDir(t, files)
}

func TestMoreKeysThanMemory(t *testing.T) {
	inDirWith(t, map[string]string{"in.bin": ""})
	if err := os.Truncate("in.bin", 8<<40); err != nil {
		t.Skipf("needs a sparse file of 8 TiB: %v", err)
	}
	wantFailure(t, run(t, "", self, "sort", "in.bin", "--type", "uint8", "--argsort", "-o", "out"), "need at least 73728.0 GiB of memory")
}

func TestSignalWhileWritingLeavesNothing(t *testing.T) {
	// Text is slow to write, which leaves ample time for the signal.
	files := map[string]string{"in.bin": string(make([]byte, 64<<20)), "out": "old"}
	inDirWith(t, files)
	cmd := exec.CommandContext(t.Context(), self, "sort", "in.bin", "--type", "uint16", "-o", "out")
	check(t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); !draftHasData(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no temporary file was seen")
		}
	}
	check(t, cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Errorf("the command ended with %v", err)
	}
	wantDir(t, files)
}

func draftHasData() bool {
	names, _ := filepath.Glob(".lanesort-*")
	if len(names) == 0 {
		return false
	}
	info, err := os.Stat(names[0])
	return err == nil && info.Size() > 0
}
