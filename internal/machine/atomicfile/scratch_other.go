//go:build !windows

package atomicfile

const deleteOnClose = 0
