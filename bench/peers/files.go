//go:build peers

package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/measure/race"
	"github.com/lanesort/lanesort/internal/sorting/order"
)

// fileRows compares sorts of a file's keys: as they stand, and drawn at random
// from them to make a million.
func fileRows(path string) ([]row, error) {
	f, err := keyfile.Open(path, keyfile.Options{})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rowsFor, ok := map[keyfile.Type]func(*keyfile.File, string) ([]row, error){
		keyfile.TypeOf[uint32](): fileRowsOf[uint32], keyfile.TypeOf[uint64](): fileRowsOf[uint64],
		keyfile.TypeOf[int32](): fileRowsOf[int32], keyfile.TypeOf[int64](): fileRowsOf[int64],
		keyfile.TypeOf[float32](): fileRowsOf[float32], keyfile.TypeOf[float64](): fileRowsOf[float64],
	}[f.Type]
	if !ok || f.Len == 0 {
		return nil, fmt.Errorf("%q has %d keys of type %s; want some of 32 or 64 bits", path, f.Len, f.Type)
	}
	return rowsFor(f, filepath.Base(path))
}

func fileRowsOf[K order.Key](f *keyfile.File, name string) ([]row, error) {
	all, err := keyfile.Read[K](f, 0, f.Len)
	if err != nil {
		return nil, err
	}
	name = fmt.Sprintf("%s/%T/%s", sortWork, K(0), name)
	sorting := match[K](besideVqsort[K])
	whole := func(r *rand.Rand) (contest, error) { return sorting.contest(len(all), race.Stretches(all, r), r), nil }
	drawn := func(r *rand.Rand) (contest, error) { return sorting.contest(1e6, race.Sampled(all, r), r), nil }
	return []row{{name: name, target: floor, start: whole}, {name: name + "/1e6", target: lumpyTarget, start: drawn}}, nil
}
