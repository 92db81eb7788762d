//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	machine "github.com/lanesort/lanesort/internal/machine/target"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
	"github.com/lanesort/lanesort/sortkernels"
)

// wholeColumn is the slice length that stands for no cut.
const wholeColumn = 0

// sliceLengths are those into which a column is cut.
var sliceLengths = []int{6, 20, 50, 150, 400, 1_500, 25_000, wholeColumn}

// corpusRows returns the rows of the columns that make corpus has put in a folder, and the
// geometric means over them.
func corpusRows(folder string) ([]row, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.npy"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no corpus: run make corpus", folder)
	}
	return columnRows("corpus", paths)
}

// columnRows returns the rows of some files of keys. They are named SET/WORK/FILE/LENGTH.
func columnRows(set string, paths []string) (rows []row, err error) {
	for _, path := range paths {
		more, err := fileRows(set, path)
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func fileRows(set, path string) ([]row, error) {
	f, err := keyfile.Open(path, keyfile.Options{})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rowsFor, ok := map[keyfile.Type]func(f *keyfile.File, set, name string) ([]row, error){
		keyfile.TypeOf[uint32]():  fileRowsOf[uint32, uint32, int32],
		keyfile.TypeOf[int32]():   fileRowsOf[int32, uint32, int32],
		keyfile.TypeOf[float32](): fileRowsOf[float32, uint32, int32],
		keyfile.TypeOf[uint64]():  fileRowsOf[uint64, uint64, int64],
		keyfile.TypeOf[int64]():   fileRowsOf[int64, uint64, int64],
		keyfile.TypeOf[float64](): fileRowsOf[float64, uint64, int64],
	}[f.Type]
	if !ok || f.Len == 0 {
		return nil, fmt.Errorf("%q has %d keys of type %s; want some of 32 or 64 bits", path, f.Len, f.Type)
	}
	return rowsFor(f, set, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// fileRowsOf is for keys of type K. W and I are the unsigned and the signed type of that size.
func fileRowsOf[K order.Key, W uint32 | uint64, I int32 | int64](f *keyfile.File, set, name string) (rows []row, err error) {
	column, err := keyfile.Read[K](f, 0, f.Len)
	if err != nil {
		return nil, err
	}
	add := func(w work, m match[K]) {
		for _, length := range sliceLengths {
			if length > len(column) {
				continue
			}
			n, lengthName := length, strconv.Itoa(length)
			if length == wholeColumn {
				n, lengthName = len(column), "whole"
			}
			start := func(r *rand.Rand) (contest, error) {
				b := race.CutIntoBatch(column, n)
				return contest{m(b, r), b.Len()}, nil
			}
			each, overall := columnTargets(w, length)
			rows = append(rows, row{
				name: fmt.Sprintf("%s/%s/%s/%s", set, w, name, lengthName), target: each, start: start,
				mean: mean{fmt.Sprintf("%s/%s/mean/%s", set, w, lengthName), overall},
			})
		}
	}
	add(sortWork, besideVqsort[K])
	add(pairsWork, pairsBesideVqsort[K, W, I])
	if machine.Best() == machine.AVX512 && slices.Contains(sortkernels.Kernels(), avx2Kernel) {
		add(avx2Work, besideVqsortOnAVX2[K])
	}
	return rows, nil
}
