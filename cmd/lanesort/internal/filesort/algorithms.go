package filesort

import (
	"errors"
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/runs"
	"github.com/lanesort/lanesort/sortkernels"
)

// checkAlgorithm refuses keys that the counting sort cannot take, whether or not they fit in memory.
func (r *rank) checkAlgorithm(kind runs.Batch) error {
	switch keys, isNumbers := kind.(*keyfile.Keys); {
	case !r.Counting:
		return nil
	case !isNumbers:
		return Failure{errors.New("the counting sort takes integers of up to 64 bits; use the hypercube algorithm")}
	case keys.Type == keyfile.TypeOf[float32]() || keys.Type == keyfile.TypeOf[float64]():
		return Failure{fmt.Errorf("the counting sort takes integers, but the keys are %v; use the hypercube algorithm", keys.Type)}
	default:
		return nil
	}
}

var numberSorts = map[keyfile.Type]func(*rank, *keyfile.Keys) error{
	keyfile.TypeOf[int8]():    sortIntegers[int8],
	keyfile.TypeOf[int16]():   sortIntegers[int16],
	keyfile.TypeOf[int32]():   sortIntegers[int32],
	keyfile.TypeOf[int64]():   sortIntegers[int64],
	keyfile.TypeOf[uint8]():   sortIntegers[uint8],
	keyfile.TypeOf[uint16]():  sortIntegers[uint16],
	keyfile.TypeOf[uint32]():  sortIntegers[uint32],
	keyfile.TypeOf[uint64]():  sortIntegers[uint64],
	keyfile.TypeOf[float32](): byHypercube[float32],
	keyfile.TypeOf[float64](): byHypercube[float64],
}

func (r *rank) localOptions() hypercube.Option {
	if r.Descending {
		return hypercube.Using(sortkernels.Threads(r.Threads), sortkernels.Descending())
	}
	return hypercube.Using(sortkernels.Threads(r.Threads))
}

func byHypercube[K sortkernels.Key](r *rank, share *keyfile.Keys) (err error) {
	keys, payload := keyfile.View[K](share)
	if r.HasPayload() {
		keys, payload, err = hypercube.SortWithIdx(r.Comm, keys, payload, r.localOptions())
	} else {
		keys, err = hypercube.Sort(r.Comm, keys, r.localOptions())
	}
	keyfile.SetSorted(share, keys, payload)
	return err
}

func sortIntegers[K constraints.Integer](r *rank, share *keyfile.Keys) (err error) {
	if !r.Counting {
		return byHypercube[K](r, share)
	}
	keys, payload := keyfile.View[K](share)
	if r.Descending { // the counting sort only ascends
		invert(keys)
	}
	if r.HasPayload() {
		err = countingsort.SortWithIdx(r.Comm, keys, payload)
	} else {
		err = countingsort.Sort(r.Comm, keys)
	}
	if r.Descending {
		invert(keys)
	}
	keyfile.SetSorted(share, keys, payload)
	return err
}

func invert[K constraints.Integer](keys []K) {
	for i := range keys {
		keys[i] = ^keys[i]
	}
}
