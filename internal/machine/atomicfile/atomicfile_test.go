//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func wantOnlyOut(t *testing.T) {
	t.Helper()
	const name = "out"
	if names, _ := filepath.Glob("*"); len(names) != 1 || names[0] != name {
		t.Errorf("the directory holds %q, want only %q", names, name)
	}
}

// draft writes and closes a replacement of "out", short of committing it.
func draft(t *testing.T, content string) *File {
	t.Helper()
	f, err := Create("out")
	check(t, err)
	t.Cleanup(f.Discard)
	_, err = f.WriteString(content)
	check(t, errors.Join(err, f.Close()))
	return f
}

func TestNothingChangesUntilCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("out", []byte("old"), 0o600))

	draft(t, "dropped").Discard()
	wantOnlyOut(t)

	f := draft(t, "new")
	wantContent(t, "out", "old")
	check(t, f.Commit())
	f.Discard()
	wantContent(t, "out", "new")
	wantOnlyOut(t)
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	wantMode := func(want fs.FileMode) {
		t.Helper()
		check(t, draft(t, "").Commit())
		info, err := os.Stat("out")
		check(t, err)
		if info.Mode() != want {
			t.Errorf("mode is %v, want %v", info.Mode(), want)
		}
	}
	wantMode(0o640)
	check(t, os.Chmod("out", 0o664))
	wantMode(0o664)
}

func TestWriteProtectionIsRespected(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any file")
	}
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("out", nil, 0o400))
	if _, err := Create("out"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("error is %v, want a lack of permission", err)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("deep/dir", 0o700))
	check(t, os.Symlink("deep/dir", "shortcut"))
	check(t, os.Symlink("../target", "deep/dir/link"))
	check(t, os.Symlink("shortcut/link", "out"))
	for _, content := range []string{"through a dangling link", "over the target"} {
		check(t, draft(t, content).Commit())
		wantContent(t, "deep/target", content)
	}

	check(t, os.Symlink("loop", "loop"))
	if _, err := Create("loop"); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("error is %v, want a loop of links", err)
	}
}

func TestStreamsAreNeverReplaced(t *testing.T) {
	open, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer open.Close()
	for _, path := range []string{os.DevNull, fmt.Sprint("/dev/fd/", open.Fd())} {
		if _, err := Create(path); !errors.Is(err, ErrStream) {
			t.Errorf("Create(%q) gives %v, want ErrStream", path, err)
		}
	}
}

func TestAbandon(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("out", []byte("old"), 0o600))
	draft(t, "new")
	Abandon()
	pending.Unlock()
	wantOnlyOut(t)
	wantContent(t, "out", "old")
}
