package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/testing/mpitest"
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
	const spilling = `ulimit -f 20; exec "$0" sort --lines --memory 4M --temp-dir . -o out.txt --ranks "$1"`
	for _, ranks := range []string{"1", "3"} {
		wantFailure(t, run(t, strings.Repeat("a line\n", 1<<20), "sh", "-c", spilling, self, ranks), `spilling to ".": file too large: give another --temp-dir`)
	}
	wantDir(t, files)
}

func TestMoreKeysThanMemory(t *testing.T) {
	inDirWith(t, map[string]string{"in.bin": ""})
	if err := os.Truncate("in.bin", 8<<40); err != nil {
		t.Skipf("needs a sparse file of 8 TiB: %v", err)
	}
	args := strings.Fields("sort in.bin --type uint8 --argsort -o out")
	wantFailure(t, run(t, "", self, args...), "need at least 73728.0 GiB of memory and disk")
	wantFailure(t, run(t, "", self, append(args, "--ranks", "2")...), "need at least 36864.0 GiB of memory and disk")
}

func TestInputBeyondTheAddressSpaceSpills(t *testing.T) {
	if raw.Race {
		t.Skip("the race detector reserves terabytes")
	}
	inDirWith(t, map[string]string{"in.bin": ""})
	check(t, os.Truncate("in.bin", 400<<20))
	// What the runtime reserves differs between machines, so find a limit that is too low for it.
	const step = 64 << 10 // KiB
	limit := 48 * step
	for run(t, "", "sh", "-c", fmt.Sprintf(`ulimit -v %d; exec "$0" sort --lines --threads 2`, limit), self).ExitCode == 0 {
		limit -= step
	}
	script := fmt.Sprintf(`ulimit -v %d; exec "$0" sort in.bin --type int64 --threads 2 --temp-dir . -o /dev/null --output-format bin`, limit+6*step)
	wantSuccess(t, run(t, "", "sh", "-c", script, self), "", "; spilled ")
}

func TestSignalWhileWritingLeavesNothing(t *testing.T) {
	// Text is slow to write, which leaves ample time for the signal.
	files := map[string]string{"in.bin": string(make([]byte, 32<<20)), "out": "old"}
	inDirWith(t, files)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL} {
		if signal == syscall.SIGKILL && !hasUnnamedFiles() {
			t.Log("SIGKILL is left out: this file system has no files without names")
			continue
		}
		cmd := exec.CommandContext(t.Context(), self, strings.Fields("sort in.bin --type uint16 --memory 8M --temp-dir . -o out")...)
		check(t, cmd.Start())
		for deadline := time.Now().Add(time.Minute); filesWithData(cmd.Process.Pid) < 2; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the spilled runs and the output were not seen together")
			}
		}
		check(t, cmd.Process.Signal(signal))
		err := cmd.Wait()
		status := cmd.ProcessState.Sys().(syscall.WaitStatus)
		if signal == syscall.SIGQUIT && status.ExitStatus() != statusAfter(signal) || signal != syscall.SIGQUIT && status.Signal() != signal {
			t.Errorf("after %v the command ended with %v", signal, err)
		}
		wantDir(t, files)
	}
}

func hasUnnamedFiles() bool {
	f, err := os.OpenFile(".", os.O_WRONLY|unix.O_TMPFILE, 0o600)
	return err == nil && f.Close() == nil
}

// filesWithData counts the temporary files in the current folder that a process has open
// and has written to.
func filesWithData(pid int) (count int) {
	dir, _ := os.Readlink("/proc/self/cwd")
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, path := range descriptors {
		name, _ := os.Readlink(path)
		isTemporary := strings.HasSuffix(name, "(deleted)") || strings.Contains(name, ".lanesort-")
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && isTemporary && filepath.Dir(name) == dir {
			count++
		}
	}
	return count
}

func TestClosedPipes(t *testing.T) {
	inDirWith(t, map[string]string{"in": "2\n1\n"})
	reader, closed, err := os.Pipe()
	check(t, errors.Join(err, reader.Close()))
	defer closed.Close()

	cmd := exec.CommandContext(t.Context(), self, "sort", "in", "-o", "out")
	cmd.Stderr = closed
	check(t, cmd.Run())
	wantDir(t, map[string]string{"in": "2\n1\n", "out": "1\n2\n"})

	var stderr strings.Builder
	cmd = exec.CommandContext(t.Context(), self, "sort", "in")
	cmd.Stdout, cmd.Stderr = closed, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != statusAfter(syscall.SIGPIPE) || stderr.Len() > 0 {
		t.Errorf("with no reader the command ended with %v and said %q", err, &stderr)
	}
}

func TestAnotherUsersFileInAStickyFolderIsRefusedFirst(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as two users")
	}
	files := map[string]string{"out": "old"}
	inDirWith(t, files)
	dir, err := os.Getwd()
	check(t, errors.Join(err, os.Chmod("out", 0o666), os.Chmod(".", 0o777|os.ModeSticky), os.Chmod(filepath.Dir(dir), 0o755)))
	const nobody = 65534
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "sort", "absent", "-o", "out")
	cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if said, _ := cmd.CombinedOutput(); !strings.Contains(string(said), "another user's file in a sticky folder") {
		t.Errorf("the command said %q", said)
	}
	wantDir(t, files)
}

// inNamespaces runs a script with the command as $0, in namespaces of its own.
func inNamespaces(t *testing.T, flags, script string) mpitest.Result {
	t.Helper()
	if got := run(t, "", "sh", "-c", "unshare "+flags+" true"); got.ExitCode != 0 {
		t.Skipf("needs unshare %s: %s", flags, got.Stderr)
	}
	return run(t, "", "unshare", append(strings.Fields(flags), "sh", "-c", script, self)...)
}

func TestOutputInAPIDNamespace(t *testing.T) {
	inDirWith(t, map[string]string{"in": "2\n1\n"})
	wantSuccess(t, inNamespaces(t, "--pid --fork", `"$0" sort in -o out --ranks 2`), "", "2 int64 keys")
	wantDir(t, map[string]string{"in": "2\n1\n", "out": "1\n2\n"})
}

func TestMountedOutputIsRefusedFirst(t *testing.T) {
	files := map[string]string{"out": "old", "other": "other"}
	inDirWith(t, files)
	wantFailure(t, inNamespaces(t, "--mount", `mount --bind other out && "$0" sort absent -o out`), "it is a mount point")
	wantDir(t, files)
}

func TestPipeIsSortedThoughItsCopyIsLost(t *testing.T) {
	inDirWith(t, nil)
	const script = `ulimit -f 20; exec "$0" sort --by k --top 1 --memory 4M --temp-dir .`
	numbers := "k\n" + strings.Repeat("9\n", 1<<20)
	wantSuccess(t, run(t, numbers, "sh", "-c", script, self), "k\n9\n", "wrote 1")
	dates := "k\n" + strings.Repeat("03/04/2020\n", 1<<18) + "13/04/2020\n"
	wantFailure(t, run(t, dates, "sh", "-c", script, self), "its copy is lost")
	wantSuccess(t, run(t, dates, self, strings.Fields("sort --by k --top 1 --memory 4M --temp-dir .")...), "k\n03/04/2020\n", "wrote 1")
}
