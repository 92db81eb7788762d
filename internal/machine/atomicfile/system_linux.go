package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// createUnnamed fails on file systems that need names, such as NFS.
func createUnnamed(dir string, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(descriptorPath(file)); err != nil { // link would fail
		file.Close()
		return nil, err
	}
	return file, nil
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }

// publicPath is descriptorPath for other processes. It asks /proc for this one's number,
// since in a PID namespace os.Getpid may give that of another.
func publicPath(file *os.File) (string, error) {
	process, err := os.Readlink("/proc/self")
	return fmt.Sprintf("/proc/%s/fd/%d", process, file.Fd()), err
}

// checkRename refuses a path onto which no file can be renamed.
func checkRename(path string) error {
	has := func(path string, attribute uint64) bool {
		var stat unix.Statx_t
		return unix.Statx(unix.AT_FDCWD, path, 0, 0, &stat) == nil && stat.Attributes&attribute != 0
	}
	switch {
	case has(path, unix.STATX_ATTR_MOUNT_ROOT):
		return errors.New("it is a mount point, and cannot be replaced: write to another path, or mount its folder")
	case has(filepath.Dir(path), unix.STATX_ATTR_APPEND):
		return errors.New("its folder is append-only, so no file can be renamed in it")
	default:
		return nil
	}
}

func link(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

func fileID(path string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return fmt.Sprint(stat.Dev, stat.Ino), err
}

// startFlush is only advice: Sync reports any failure.
func startFlush(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}

const (
	aclAttribute = "system.posix_acl_access"
	maxAttribute = 64 << 10 // Linux's limit on a value, and on the list of names
)

// copyAttributes gives path the ACL of old, and what it can of its other attributes.
// Without the ACL, the bits that were its mask would open the file to the group.
func copyAttributes(path, old string) error {
	_ = unix.Removexattr(path, aclAttribute) // one that it inherited from its folder
	buffer := make([]byte, maxAttribute)
	n, err := unix.Listxattr(old, buffer)
	if errors.Is(err, unix.ENOTSUP) || errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return err
	}
	for name := range strings.SplitSeq(string(buffer[:n]), "\x00") {
		isACL := strings.HasPrefix(name, "system.")
		if !isACL && !strings.HasPrefix(name, "user.") {
			continue
		}
		n, err := unix.Getxattr(old, name, buffer)
		if err == nil {
			err = unix.Setxattr(path, name, buffer[:n], 0)
		}
		if err != nil && isACL {
			return fmt.Errorf("copying its ACL: %w", err)
		}
	}
	return nil
}
