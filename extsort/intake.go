package extsort

import "github.com/lanesort/lanesort/internal/runs"

// An intake collects records until each thread has a batch. Those batches are then sorted
// while the next are filled. No goroutine outlives that sort.
type intake struct {
	runs             *runs.Sorter
	filling, sorting []*runs.Rows // a batch for each thread
	current          int          // among those that are being filled
	weight           int          // of a batch
	room             int64        // the weight that the current one may still take
	sorted           chan error   // nil unless a sort is under way
}

func newIntake(sorter *runs.Sorter) *intake {
	threads, weight := sorter.Threads(), sorter.BatchWeight()
	return &intake{runs: sorter, filling: make([]*runs.Rows, threads), sorting: make([]*runs.Rows, threads), weight: weight, room: int64(weight)}
}

func newBatch() *runs.Rows { return runs.NewRows(runs.Order{}, runs.Layout{HasBodies: true}) }

// add may return the error of records that came earlier.
func (in *intake) add(key, value []byte) (err error) {
	if in.filling[in.current] == nil {
		in.filling[in.current] = newBatch()
	}
	batch, size := in.filling[in.current], len(key)+len(value)
	batch.Text = runs.AppendShort(batch.Text, key)
	batch.Add(value)
	if in.room -= runs.ByteWeight*int64(size) + runs.RowWeight; in.room > 0 {
		return nil
	}
	switch in.current++; {
	case runs.IsOversized(size, in.weight): // memory should hold only one such, and not for long
		err = in.sortAll()
		clear(in.sorting)
	case in.current == len(in.filling):
		err = in.startSort()
	}
	in.room = int64(in.weight)
	return err
}

// startSort starts to make runs of the batches that have been filled, once it has made those before.
func (in *intake) startSort() error {
	if err := in.wait(); err != nil {
		return err
	}
	in.filling, in.sorting, in.current, in.weight = in.sorting, in.filling, 0, in.runs.BatchWeight()
	var filled []runs.Batch
	for i := range in.filling {
		if in.filling[i] != nil {
			in.filling[i].Reset()
		}
		if batch := in.sorting[i]; batch != nil && batch.Len() > 0 {
			filled = append(filled, batch)
		}
	}
	sorted := make(chan error, 1)
	in.sorted = sorted
	go func() { sorted <- in.runs.Read(runs.FeedsOf(filled)) }()
	return nil
}

func (in *intake) wait() (err error) {
	if in.sorted != nil {
		err, in.sorted = <-in.sorted, nil
	}
	return err
}

func (in *intake) sortAll() error {
	if err := in.startSort(); err != nil {
		return err
	}
	return in.wait()
}

// finish makes runs of the last records.
func (in *intake) finish() error {
	defer in.drop()
	return in.sortAll()
}

// drop frees the batches.
func (in *intake) drop() {
	_ = in.wait() // the sort is over, whatever came of that
	in.filling, in.sorting = nil, nil
}
