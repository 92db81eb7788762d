package workload

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoText is wrapped by the error for a real text that this machine lacks.
var ErrNoText = errors.New("this machine lacks the text")

const (
	wordList  = "/usr/share/dict/american-english-insane" // Debian's longest: 663,000 words
	pathsRoot = "/usr"                                    // large on any Unix, and holds nothing private
)

func words(n int, r *rand.Rand) ([]string, error) {
	list, err := os.ReadFile(wordList)
	if err != nil {
		return nil, fmt.Errorf("%w: %w; Debian's wamerican-insane has it", ErrNoText, err)
	}
	return take(n, strings.Fields(string(list)), r)
}

// paths lists the tree again under other roots until there are n, as backups of it
// would be. Plain repeats would make this a test of equal strings.
func paths(n int, r *rand.Rand) ([]string, error) {
	var tree []string
	_ = filepath.WalkDir(pathsRoot, func(path string, _ fs.DirEntry, err error) error {
		if err == nil { // what cannot be read is left out
			tree = append(tree, path)
		}
		return nil
	})
	all := tree
	for backup := 1; len(tree) > 0 && len(all) < n; backup++ {
		root := fmt.Sprintf("/backup/%d", backup)
		for _, path := range tree {
			all = append(all, root+path)
		}
	}
	return take(n, all, r)
}

// tokens reads the standard library. It leaves out the commands, whose generated
// code would outweigh what people wrote.
func tokens(n int, r *rand.Rand) ([]string, error) {
	root, err := GoRoot()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoText, err)
	}
	var all []string
	err = filepath.WalkDir(filepath.Join(root, "src")+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "cmd" || entry.Name() == "testdata" || entry.Name() == "vendor"):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		source, err := os.ReadFile(path)
		all = appendTokens(all, source)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoText, err)
	}
	return take(n, all, r)
}

func appendTokens(all []string, source []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for {
		switch _, kind, text := s.Scan(); {
		case kind == token.EOF:
			return all
		case text == "":
			all = append(all, kind.String())
		case text != "\n": // a semicolon that nobody wrote
			all = append(all, text)
		}
	}
}

// GoRoot asks the go command where Go is installed, since the one on the path may
// be a wrapper.
func GoRoot() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	return strings.TrimSpace(string(root)), err
}

// take returns n strings of pool at random, and repeats none until it has used all.
func take(n int, pool []string, r *rand.Rand) ([]string, error) {
	if len(pool) == 0 {
		return nil, ErrNoText
	}
	Shuffle(pool, r)
	keys := make([]string, n)
	for i := range keys {
		keys[i] = pool[i%len(pool)]
	}
	return keys, nil
}
