//go:build !linux

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has files without names. Since this fails, the next four are never called.
func createUnnamed(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func descriptorPath(*os.File) string { return "" }

func publicPath(*os.File) (string, error) { return "", errors.ErrUnsupported }

func link(*os.File, string) error { return errors.ErrUnsupported }

func fileID(string) (string, error) { return "", errors.ErrUnsupported }

func checkRename(string) error { return nil }

func startFlush(*os.File) {}

func copyAttributes(_, _ string) error { return nil }
