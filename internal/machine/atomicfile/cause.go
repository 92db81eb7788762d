package atomicfile

import (
	"errors"
	"io/fs"
)

// Cause returns an error without the path that the system put in it, which is unquoted
// and may be that of a temporary file.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
