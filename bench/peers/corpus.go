//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/comm"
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

// A column is the keys of one file, whatever their type.
type column interface {
	// rows returns its single-core rows, which are named SET/WORK/FILE/LENGTH.
	rows(set string) []row
	rowOnRanks(c *comm.Comm) row
}

// A columnOf has keys of type K. W and I are the unsigned and the signed type of that size.
type columnOf[K order.Key, W uint32 | uint64, I int32 | int64] struct {
	name string
	keys []K
}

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

func readColumnOf[K order.Key, W uint32 | uint64, I int32 | int64](f *keyfile.File, name string) (column, error) {
	keys, err := keyfile.Read[K](f, 0, f.Len)
	return columnOf[K, W, I]{name, keys}, err
}

// columnRows returns the single-core rows of some columns, and the geometric means over them.
func columnRows(set string, columns []column) (rows []row) {
	for _, col := range columns {
		rows = append(rows, col.rows(set)...)
	}
	return rows
}

func (col columnOf[K, W, I]) rowOnRanks(c *comm.Comm) row {
	return corpusSortRow(c, col.name, col.keys)
}

func (col columnOf[K, W, I]) rows(set string) (rows []row) {
	add := func(w work, m match[K]) {
		for _, length := range sliceLengths {
			if length > len(col.keys) {
				continue
			}
			n, lengthName := length, strconv.Itoa(length)
			if length == wholeColumn {
				n, lengthName = len(col.keys), "whole"
			}
			start := func(r *rand.Rand) (contest, error) {
				b := race.CutIntoBatch(col.keys, n)
				return contest{m(b, r), b.Len()}, nil
			}
			each, overall := columnTargets(w, length)
			rows = append(rows, row{
				name: fmt.Sprintf("%s/%s/%s/%s", set, w, col.name, lengthName), target: each, start: start,
				mean: mean{fmt.Sprintf("%s/%s/mean/%s", set, w, lengthName), overall},
			})
		}
	}
	add(sortWork, besideVqsort[K])
	add(pairsWork, pairsBesideVqsort[K, W, I])
	if machine.Best() == machine.AVX512 && slices.Contains(sortkernels.Kernels(), avx2Kernel) {
		add(avx2Work, besideVqsortOnAVX2[K])
	}
	return rows
}
