// Package atomicfile replaces a file all at once or not at all, by writing a
// temporary file beside it and renaming that. Where the system allows it, the
// temporary file has no name until then, so that no crash can leave it behind.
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
	target    string
	old       fs.FileInfo // nil if the target is new
	temporary string      // its path, once it has one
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
	if err := checkRename(target); err != nil {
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
		if err := checkSticky(target, old); err != nil {
			return nil, err
		}
		mode = 0o600 // private, until Commit copies the old permissions
	}
	f := &File{target: target, old: old}
	if f.File, err = createUnnamed(filepath.Dir(target), mode); err == nil {
		return f, nil
	}
	if err := f.open(temporaryIn(filepath.Dir(target)), os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) open(name string, flags int, mode fs.FileMode) (err error) {
	pending.Lock()
	defer pending.Unlock()
	if f.File, err = os.OpenFile(name, os.O_WRONLY|flags, mode); err == nil {
		f.temporary, pending.files[f] = name, true
	}
	return err
}

// name gives the temporary file a path, if it has none. The caller holds pending.
func (f *File) name() error {
	if f.temporary != "" {
		return nil
	}
	name := temporaryIn(filepath.Dir(f.target))
	if err := link(f.File, name); err != nil {
		return err
	}
	f.temporary, pending.files[f] = name, true
	return nil
}

func temporaryIn(dir string) string {
	return filepath.Join(dir, fmt.Sprintf(".lanesort-%.12s.tmp", rand.Text()))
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
		path = link
		if !filepath.IsAbs(link) {
			// Join would cancel a ".." in link against a name that is itself a link.
			path = dir + string(filepath.Separator) + link
		}
	}
}

// Write starts the data on its way to disk, if Close will have to wait for that.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.File.Write(data)
	if f.old != nil {
		startFlush(f.File)
	}
	return n, err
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
	if f.temporary == "" {
		return nil // it would vanish
	}
	return f.File.Close()
}

// Commit puts the file in place, with the permissions, the ACL and, where that
// is allowed, the owner of the one it replaces. Every writer must have closed it.
func (f *File) Commit() error {
	pending.Lock()
	defer pending.Unlock()
	if err := f.name(); err != nil {
		return err
	}
	if f.old != nil {
		if err := copyAttributes(f.temporary, f.target); err != nil {
			return err
		}
		copyOwner(f.temporary, f.old)
		if err := os.Chmod(f.temporary, f.old.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(f.temporary, f.target)
}

// Discard removes the temporary file. After Commit there is none to remove.
func (f *File) Discard() {
	pending.Lock()
	defer pending.Unlock()
	f.remove()
}

func (f *File) remove() {
	f.File.Close()
	if f.temporary != "" {
		os.Remove(f.temporary)
	}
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
