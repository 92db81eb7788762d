//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/bench/internal/harness"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	machine "github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// sliceLengths are those into which a column is cut.
var sliceLengths = []int{6, 20, 50, 150, 400, 1_500, 25_000}

// A column is the keys of one file, whatever their type. It returns its comparisons,
// which are named SET/WORK/FILE/LENGTH.
type column func(set string) []comparison

// readCorpus returns the columns that make corpus has put in a folder.
func readCorpus(folder string) ([]column, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.npy"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no corpus: run make corpus", folder)
	}
	return readColumns(paths)
}

func readColumns(paths []string) (columns []column, err error) {
	for _, path := range paths {
		col, err := readColumn(path)
		if err != nil {
			return nil, err
		}
		columns = append(columns, col)
	}
	return columns, nil
}

func readColumn(path string) (column, error) {
	f, err := keyfile.Open(path, keyfile.Options{})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	read, ok := map[keyfile.Type]func(f *keyfile.File, name string) (column, error){
		keyfile.TypeOf[uint32]():  readColumnOf[uint32, uint32, int32],
		keyfile.TypeOf[int32]():   readColumnOf[int32, uint32, int32],
		keyfile.TypeOf[float32](): readColumnOf[float32, uint32, int32],
		keyfile.TypeOf[uint64]():  readColumnOf[uint64, uint64, int64],
		keyfile.TypeOf[int64]():   readColumnOf[int64, uint64, int64],
		keyfile.TypeOf[float64](): readColumnOf[float64, uint64, int64],
	}[f.Type]
	if !ok || f.Len == 0 {
		return nil, fmt.Errorf("%q has %d keys of type %s; want some of 32 or 64 bits", path, f.Len, f.Type)
	}
	return read(f, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// readColumnOf reads keys of type K. W and I are the unsigned and the signed type of that size.
func readColumnOf[K order.Key, W uint32 | uint64, I int32 | int64](f *keyfile.File, name string) (column, error) {
	keys, err := keyfile.Read[K](f, 0, f.Len)
	return func(set string) []comparison {
		all := slices.Concat(sliced(set+"/sort/"+name, keys, besideVqsort[K]), sliced(set+"/pairs/"+name, keys, pairsBesideVqsort[K, W, I]))
		if machine.Best() == machine.AVX512 && slices.Contains(sortkernels.Kernels(), avx2Kernel) {
			all = append(all, sliced(set+"/avx2/"+name, keys, besideVqsortOnAVX2[K])...)
		}
		return all
	}, err
}

func columnComparisons(set string, columns []column) (all []comparison) {
	for _, col := range columns {
		all = append(all, col(set)...)
	}
	return all
}

// sliced returns a comparison for each length of slice that keys can fill, and one for them whole.
func sliced[K order.Key](name string, keys []K, m match[K]) (all []comparison) {
	add := func(length string, n int) {
		all = append(all, comparison{name: name + "/" + length, start: func(*rand.Rand) (harness.Contest, error) {
			b := race.CutIntoBatch(keys, n)
			return contestOf(m(b), n, b.Arrays()), nil
		}})
	}
	for _, n := range sliceLengths {
		if n <= len(keys) {
			add(strconv.Itoa(n), n)
		}
	}
	add("whole", len(keys))
	return all
}
