//go:build unix && !linux

package main

// Only Linux has files without names, or shows those of another process.
func hasUnnamedFiles() bool { return false }

func filesWithData(int) int { return 0 }

func saveStatus() {}
