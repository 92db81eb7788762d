package filesort

import (
	"errors"
	"fmt"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/countingsort"
	"github.com/lanesort/lanesort/hypercube"
	"github.com/lanesort/lanesort/internal/files/keyfile"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/orderby"
	"github.com/lanesort/lanesort/schedule"
	"github.com/lanesort/lanesort/sortkernels"
)

// sortShares is collective. It leaves each rank's share as Sort would.
func (r *rank) sortShares(share table.Batch) error {
	if keys, isNumbers := share.(*keyfile.Keys); isNumbers {
		return numberSorts[keys.Type](r, keys)
	}
	if r.Counting {
		return Failure{errors.New("the counting sort takes integers of up to 64 bits; use the hypercube algorithm")}
	}
	return sortRows(r, share.(*table.Rows))
}

// memoryFor returns about how much it takes to sort some bytes and rows of an input.
func (r *rank) memoryFor(format stream.Format, bytes, rows float64) float64 {
	if r.Lines || len(r.By) > 0 {
		const sentAndReceived = 2
		return sentAndReceived * (stream.ByteWeight*bytes + stream.RowWeight*rows)
	}
	const withSpare = 1.5 // half of the keys leave at a step
	if format.IsText() {
		const widestKey = 8
		bytes += widestKey * rows
	}
	if r.HasPayload() {
		bytes += positionBytes * rows
	}
	return withSpare * bytes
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
	switch {
	case r.Counting:
		return Failure{fmt.Errorf("the counting sort takes integers, but the keys are %v; use the hypercube algorithm", share.Type)}
	case r.HasPayload():
		keys, payload, err = hypercube.SortWithIdx(r.Comm, keys, payload, r.localOptions())
	default:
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

func sortRows(r *rank, share *table.Rows) error {
	keys := make([][]byte, share.Len())
	for i := range keys {
		keys[i] = share.Keys.At(i)
	}
	by := orderby.Strings(keys)
	if share.Descending() {
		by = by.Descending()
	}
	order, err := hypercube.Order(r.Comm, []orderby.Column{by}, hypercube.Using(sortkernels.Threads(r.Threads)))
	if err != nil {
		return err
	}
	gather := func(texts *table.Ragged) (err error) {
		texts.Bytes, texts.Offsets, err = schedule.GatherRagged(order, texts.Bytes, texts.Offsets)
		return err
	}
	if err := gather(&share.Keys); err != nil {
		return err
	}
	if share.HasBodies() {
		err = gather(&share.Bodies)
	}
	if err == nil && r.HasPayload() {
		owned := share.Carried
		share.Carried = make([]int64, share.Keys.Len())
		err = schedule.Gather(order, owned, share.Carried)
	}
	if err == nil {
		share.SetSorted()
	}
	return err
}
