//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// blocksOf returns the blocks in one language from the pages that show the command.
func blocksOf(t *testing.T, language string) (blocks []string) {
	t.Helper()
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	for _, name := range []string{"../../README.md", "../../docs/command.md"} {
		page, err := os.ReadFile(name)
		check(t, err)
		for _, match := range block.FindAllSubmatch(page, -1) {
			blocks = append(blocks, string(match[1]))
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return blocks
}

// putOnPath lets a shell find the command by its name.
func putOnPath(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Symlink(self, filepath.Join(dir, "lanesort")))
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestTheManualsTranscripts(t *testing.T) {
	putOnPath(t)
	for _, block := range blocksOf(t, "console") {
		t.Run("", func(t *testing.T) {
			inDirWith(t, nil)
			for _, exchange := range strings.Split(block, "$ ")[1:] {
				command, printed, _ := strings.Cut(exchange, "\n")
				if name, shows := strings.CutPrefix(command, "cat "); shows {
					check(t, os.WriteFile(name, []byte(printed), 0o600))
				}
				if got := run(t, "", "sh", "-c", command); got.ExitCode != 0 || got.Stdout+got.Stderr != printed {
					t.Errorf("%s: got %+v, want %q", command, got, printed)
				}
			}
		})
	}
}

func TestTheManualsCommandLines(t *testing.T) {
	const log = "GET /b\nGET /a\nGET /b\n"
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(log))
	check(t, err)
	check(t, w.Close())
	files := map[string]string{
		"prices.txt": "2.5\n1\n", "sales.csv": "city,amount\nOslo,1\nLyon,2\n", "keys.npy": npyOf(t, randomKeys(9)),
		"huge.log": log, "access.log.gz": packed.String(),
	}
	launched := regexp.MustCompile(`mpirun -np (\d+) (\S+ sort)`) // mpirun_test.go covers the launchers
	local := strings.NewReplacer("bin/lanesort", "lanesort", "/scratch", ".")

	putOnPath(t)
	for line := range strings.Lines(strings.Join(blocksOf(t, "sh"), "")) {
		if !strings.Contains(line, "lanesort sort") {
			continue
		}
		t.Run("", func(t *testing.T) {
			inDirWith(t, files)
			got := run(t, "", "sh", "-c", launched.ReplaceAllString(local.Replace(line), "$2 --ranks $1"))
			if got.ExitCode != 0 || !strings.Contains(got.Stderr, "sorted ") {
				t.Errorf("%s: got %+v", line, got)
			}
		})
	}
}
