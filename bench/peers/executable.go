//go:build peers

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/measure/workload"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// executable stands for real keys: code, text, tables and padding, read as words.
// They come from the go tool, which unlike this program holds over a million
// 64-bit words, and does not change with the code that is measured.
const executable workload.Distribution = "executable"

var goTool = sync.OnceValues(func() ([]byte, error) {
	root, err := workload.GoRoot()
	if err != nil {
		return nil, fmt.Errorf("finding the go tool, whose words are the keys: %w", err)
	}
	return os.ReadFile(filepath.Join(root, "bin", "go"))
})

func executableWords[K order.Key]() ([]K, error) {
	bytes, err := goTool()
	return raw.Slice[K](bytes), err
}
