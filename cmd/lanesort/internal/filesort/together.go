package filesort

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/budget"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/table"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
)

const sharedPathAdvice = "the path must lead to the same file on every host"

// sortTogether sorts on several ranks, each of which holds its share in memory.
func sortTogether(r *rank, in *inputs) error {
	if err := divideInput(r, in); err != nil {
		return err
	}
	batches, err := load(r, in)
	if err := r.agreeOnLoad(err); err != nil {
		return err
	}
	if err := finishTogether(r, in); err != nil {
		return err
	}
	share := join(in, batches)
	counts, err := ranks.Counts(r.Comm, share.Len())
	if err != nil {
		return err
	}
	share.Payload().Shift(r.Order, 0, ranks.Sum(counts[:r.Rank()]))
	r.report.Rows = ranks.Sum(counts)
	r.report.Kernel = share.Kernel(int(r.report.Rows / int64(r.Size())))
	if r.Counting && !r.HasPayload() {
		r.report.Kernel = "counting"
	}

	r.Progress.Set("sorting", 0, 0)
	start := time.Now()
	err = r.sortShares(share)
	if refused, everywhere := errors.AsType[*comm.RankError](err); everywhere {
		return Failure{refused.Err}
	}
	if err != nil {
		return err
	}
	from, to, err := wantedRange(r, share, in.table.NewBatch())
	if err != nil {
		return err
	}
	r.report.Sorting = time.Since(start)

	r.Progress.Set("writing", 0, 0)
	var buffer []byte
	w := writer{rank: r, heading: in.table.Heading(r.OutFormat, r.report.Written), encoder: in.table.Encoder()}
	trailer, err := gatherTrailer(r, in.table)
	if err != nil {
		return err
	}
	return w.write(append(in.table.Print(r.OutFormat, &buffer, share, from, to), trailer...))
}

// agreeOnLoad is like agree, but gives all ranks [sheet.ErrSpansLines] if one has it. The
// others may have taken parts of rows for rows, so their errors do not count.
func (r *rank) agreeOnLoad(own error) error {
	spanning, err := ranks.Counts(r.Comm, raw.OneIf[int](errors.Is(own, sheet.ErrSpansLines)))
	switch {
	case err != nil:
		return err
	case ranks.Sum(spanning) > 0:
		return Failure{sheet.ErrSpansLines}
	default:
		return r.agree(own)
	}
}

// gatherTrailer gives the last rank what follows the rows.
func gatherTrailer(r *rank, t *table.Table) ([]byte, error) {
	var own []byte
	last := r.Size() - 1
	err := t.WriteTrailer(r.Rank() == last, func(text []byte) error {
		own = append(own, text...)
		return nil
	})
	if err := r.agree(err); err != nil {
		return nil, err
	}
	lengths, err := ranks.Counts(r.Comm, len(own))
	if err != nil {
		return nil, err
	}
	wanted := append(make([]int64, last), ranks.Sum(lengths))
	return ranks.Forward(ranks.Private(r.Comm), nil, ranks.Reshare(r.Rank(), lengths, wanted), own)
}

// divideInput opens the inputs on the root. If they are one plain file, every rank opens
// it, and keeps its own part.
func divideInput(r *rank, in *inputs) error {
	type findings struct {
		IsDivisible bool
		OutFormat   stream.Format
	}
	var found findings
	var err error
	if r.Rank() == root {
		if err = in.start(); err == nil {
			found = findings{in.file.Plain && len(r.In) == 1, r.OutFormat}
		}
	}
	if err := r.agree(err); err != nil {
		return err
	}
	if found, err = gobs.FromRoot(r.Comm, found); err != nil {
		return err
	}
	r.OutFormat = found.OutFormat
	if !found.IsDivisible {
		return nil
	}

	var part stream.Part
	if r.Rank() != root {
		if err = in.openNext(); err != nil {
			err = fmt.Errorf("%w: %s", err, sharedPathAdvice)
		}
	}
	if err == nil && in.file.Plain {
		part, err = in.source.Measure(r.Rank(), r.Size())
	}
	if err := r.agree(err); err != nil {
		return err
	}
	parts := make([]stream.Part, r.Size())
	if err := comm.Allgather(r.Comm, []stream.Part{part}, parts); err != nil {
		return err
	}
	if part.Whole != parts[root].Whole {
		err = fmt.Errorf("%s differs from the file that rank %d has: %s", in.file.Name, root, sharedPathAdvice)
	} else {
		in.source.Keep(parts, r.Rank())
	}
	return r.agree(err)
}

// loadWeight is that of a batch while it is parsed. Any would do, so it is one that stays in cache.
const loadWeight = 16 << 20

// load parses all that is left of the inputs. It refuses what cannot fit, since the
// runtime's answer to that is a crash.
func load(r *rank, in *inputs) (batches []runs.Batch, err error) {
	if in.file == nil {
		return nil, nil
	}
	var need float64
	reserve := func(bytes, rows float64) error {
		need += r.memoryFor(in.format, bytes, rows)
		if need > float64(r.Memory) {
			return fmt.Errorf("the rows of a rank need at least %s of memory, and it has %s: use more machines, or sort without ranks, which spills to disk",
				budget.Format(need), budget.Format(float64(r.Memory)))
		}
		return nil
	}
	weight := loadWeight
	if rows, rowBytes := in.source.Left(); rows > 0 && len(r.In) == 1 {
		if err := reserve(float64(rows)*float64(rowBytes), float64(rows)); err != nil {
			return nil, err
		}
		need = 0             // the batch is counted again once it is read
		weight = math.MaxInt // one batch needs no joining
	}
	err = runs.InTurns(r.Threads, func() runs.Steps {
		f := &feed{inputs: in}
		var batch runs.Batch
		var size int
		return runs.Steps{
			Take: func() error { return f.Cut(weight) },
			Work: func() (err error) {
				size = len(f.chunk.Data)
				batch, err = f.Parse(in.table.NewBatch())
				return err
			},
			Give: func() error {
				batches = append(batches, batch)
				return reserve(float64(size), float64(batch.Len()))
			},
		}
	})
	return batches, err
}

// join makes one batch of several, after Finish.
func join(in *inputs, batches []runs.Batch) table.Batch {
	// The type of numbers in text may have changed since they were parsed.
	if len(batches) == 1 && !in.format.IsText() {
		return batches[0].(table.Batch)
	}
	all := in.table.NewBatch()
	for i, batch := range batches {
		batch.Payload().Shift(in.rank.Order, 0, int64(all.Len()))
		all.Append(batch, 0, batch.Len())
		batches[i] = nil
	}
	return all
}

// finishTogether gives every rank the survey of all, and so the same verdict.
func finishTogether(r *rank, in *inputs) error {
	surveys, err := gobs.FromAll(r.Comm, in.table.Survey())
	if err != nil {
		return err
	}
	for rank, survey := range surveys {
		if rank != r.Rank() {
			in.table.Merge(survey)
		}
	}
	own := in.finish()
	err = r.agree(own)
	if _, agreed := errors.AsType[Failure](err); agreed && own != nil {
		return Failure{own} // which keeps its type on every rank
	}
	return err
}

// wantedRange returns the rows of a sorted share that are written, and counts those of
// all ranks in the report.
func wantedRange(r *rank, share, spare table.Batch) (from, to int, err error) {
	if to = share.Len(); r.Unique {
		if from, err = joinBorders(r, share, spare); err != nil {
			return 0, 0, err
		}
	}
	counts, err := ranks.Counts(r.Comm, to-from)
	if err != nil {
		return 0, 0, err
	}
	r.report.Written = min(ranks.Sum(counts), r.Limit())
	wanted := max(r.Limit()-ranks.Sum(counts[:r.Rank()]), 0)
	return from, from + int(min(int64(to-from), wanted)), nil
}

// joinBorders finds the ties between sorted shares that have no repeats. The first rank
// that has a key gets its whole count. It returns 1 if the share's first row is a repeat.
func joinBorders(r *rank, share, spare table.Batch) (repeats int, err error) {
	var own struct{ First, Last []byte }
	last := share.Len() - 1
	if last >= 0 {
		own.First, _ = share.Encode(nil, 0, 1, 0)
		own.Last, _ = share.Encode(nil, last, last+1, 0)
	}
	borders, err := gobs.FromAll(r.Comm, own)
	ties := func(row int, block []byte) bool {
		spare.Reset()
		spare.Decode(block)
		return share.Compare(row, spare, 0) == 0
	}
	for rank, border := range borders {
		switch {
		case last < 0 || border.First == nil:
		case rank < r.Rank() && ties(0, border.Last):
			repeats = 1
		case rank > r.Rank() && r.Counts && ties(last, border.First):
			*share.LastCount() += spare.Payload()[0]
		}
	}
	return repeats, err
}
