package extsort

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/comm/local"
)

// openIn returns paths that lead to the files of a folder that this process has open.
func openIn(dir string) (paths []string) {
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, path := range descriptors {
		if name, _ := os.Readlink(path); filepath.Dir(name) == dir {
			paths = append(paths, path)
		}
	}
	return paths
}

func wantNoFile(t *testing.T, dir string) {
	t.Helper()
	if named, err := os.ReadDir(dir); err != nil || len(named) > 0 || len(openIn(dir)) > 0 {
		t.Errorf("%v are left, and %v are open: %v", named, openIn(dir), err)
	}
}

func TestCloseLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	s := newFilled(t, records(shapes["random"], 0, spilling), TempDir(dir))
	for range s.All() {
		break
	}
	if len(openIn(dir)) == 0 {
		t.Error("nothing was spilled")
	}
	s.Close()
	wantNoFile(t, dir)
}

func TestFullDisk(t *testing.T) {
	var usual syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	if err := errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: MinMemory, Max: usual.Max})); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	s := New(Memory(MinMemory), TempDir(dir))
	err = addAll(s, records(shapes["random"], 0, spilling))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if got, later := collect(s); !errors.Is(err, syscall.EFBIG) || len(got) > 0 || !errors.Is(later, err) {
		t.Errorf("Add gave %v, and All %d records and %v", err, len(got), later)
	}
	wantNoFile(t, dir)
}

func damage(path string, offset int64) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if offset < 0 {
		return file.Truncate(-offset)
	}
	one := make([]byte, 1)
	_, errRead := file.ReadAt(one, offset)
	_, errWrite := file.WriteAt([]byte{^one[0]}, offset)
	return errors.Join(errRead, errWrite)
}

func TestDamagedRun(t *testing.T) {
	all := records(shapes["some long"], 0, spilling/4)
	want := sortedCopy(all)
	// Each byte of the first header, some further on, and a file that is cut short.
	for _, offset := range []int64{0, 3, 4, 5, 6, 7, 8, 11, 12, 1000, 300_001, -1000} {
		dir := t.TempDir()
		s := newFilled(t, all, TempDir(dir))
		if err := damage(openIn(dir)[0], offset); err != nil {
			t.Fatal(err)
		}
		got, err := collect(s)
		if err == nil || !strings.Contains(err.Error(), "damaged") || !areSame(got, want[:len(got)]) {
			t.Errorf("damage at %d gave %d records, and %v", offset, len(got), err)
		}
		wantNoFile(t, dir)
	}
}

func TestDamagedRunIsAnErrorOnAllRanks(t *testing.T) {
	parts := deal(shapes["random"], []int{10, spilling})
	err := local.Run(2, func(c *comm.Comm) error {
		dir := t.TempDir()
		s := New(Memory(MinMemory), TempDir(dir))
		defer s.Close()
		err := errors.Join(addAll(s, parts[c.Rank()]), s.intake.wait())
		if c.Rank() == 1 {
			err = errors.Join(err, damage(openIn(dir)[0], 1000))
		}
		if got := s.Distribute(c); got == nil || !strings.Contains(got.Error(), "damaged") {
			t.Errorf("rank %d got %v", c.Rank(), got)
		}
		wantNoFile(t, dir)
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
