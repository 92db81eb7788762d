package atomicfile

import "os"

// NewScratch creates a file in a folder that only this process uses, and that is gone
// once it is closed or the process ends.
func NewScratch(dir string) (*os.File, error) {
	if file, err := createUnnamed(dir, 0o600); err == nil {
		return file, nil
	}
	pending.Lock() // so that a signal cannot come between the two steps
	defer pending.Unlock()
	file, err := os.OpenFile(temporaryIn(dir), os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
	if err == nil && deleteOnClose == 0 {
		err = os.Remove(file.Name())
	}
	return file, err
}
