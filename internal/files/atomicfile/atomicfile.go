// Package atomicfile replaces a file all at once or not at all, by writing a
// temporary file beside it and renaming that.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// ErrStream is Create's error for a path that can be written but must not be
// replaced: a device, a pipe, or the name of an open descriptor.
var ErrStream = errors.New("not a regular file")

// A File is the new content of a path, until Commit.
type File struct {
	*os.File
	target string
	old    fs.FileInfo // nil if the target is new
}

// pending holds this process's temporary files, for Abandon.
var pending = struct {
	sync.Mutex
	files map[*File]bool
}{files: map[*File]bool{}}

// Create starts the replacement of path or, if that is a symbolic link, of the
// file that it leads to. The caller must call Discard in the end.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errors.New("it is a directory")
	case !old.Mode().IsRegular():
		return nil, ErrStream
	}
	target, err := followLinks(path)
	if err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		// A rename would succeed even on a write-protected file.
		probe, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		probe.Close()
		mode = 0o600 // private, until Commit copies the old permissions
	}
	return open(temporaryBeside(target), os.O_CREATE|os.O_EXCL, mode, &File{target: target, old: old})
}

// Join opens the temporary file of another process's Create, given its Name,
// to write a part. Only the creator may Commit, but either may remove it.
func Join(name, path string) (*File, error) {
	old, _ := os.Stat(path)
	return open(name, 0, 0, &File{old: old})
}

func open(name string, flags int, mode fs.FileMode, f *File) (*File, error) {
	pending.Lock()
	defer pending.Unlock()
	var err error
	if f.File, err = os.OpenFile(name, os.O_WRONLY|flags, mode); err != nil {
		return nil, err
	}
	pending.files[f] = true
	return f, nil
}

func temporaryBeside(path string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".lanesort-%.12s.tmp", rand.Text()))
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
// The caller has ruled out a loop of links.
func followLinks(path string) (string, error) {
	for {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return "", ErrStream // such as /dev/stdout, redirected to a file
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if path = link; !filepath.IsAbs(link) {
			// Join would cancel a ".." in link against a name that is itself a link.
			path = dir + string(filepath.Separator) + link
		}
	}
}

// Close ends this process's writing. Data that is to replace an older file is
// flushed to disk first, so that a power cut cannot lose both; a new file is
// spared the wait.
func (f *File) Close() error {
	if f.old != nil {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	return f.File.Close()
}

// Commit puts the file in place, with the permissions and, where that is
// allowed, the owner of the one it replaces. Every writer must have closed it.
func (f *File) Commit() error {
	pending.Lock()
	defer pending.Unlock()
	if f.old != nil {
		copyOwner(f.Name(), f.old)
		if err := os.Chmod(f.Name(), f.old.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(f.Name(), f.target)
}

// Discard removes the temporary file. After Commit there is none to remove.
func (f *File) Discard() {
	pending.Lock()
	defer pending.Unlock()
	f.remove()
}

func (f *File) remove() {
	f.File.Close()
	os.Remove(f.Name())
	delete(pending.files, f)
}

// Abandon removes every temporary file, for a process that is about to exit.
// Any later use of the package blocks, so that nothing is made or committed in
// the meantime.
func Abandon() {
	pending.Lock()
	for f := range pending.files {
		f.remove()
	}
}
