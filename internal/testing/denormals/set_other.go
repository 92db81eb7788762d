//go:build !amd64 || !cgo

package denormals

func setAreZero(bool) (ok bool) { return false }
