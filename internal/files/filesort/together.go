package filesort

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/budget"
	"github.com/lanesort/lanesort/internal/files/runs"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/ranks"
)

const sharedPathAdvice = "the path must lead to the same file on every host"

// sortTogether sorts on several ranks, each of which holds its share in memory.
func sortTogether[B batch[B], S any](r *rank, in *inputs[B, S], m method[B]) error {
	if err := divideInput(r, in); err != nil {
		return err
	}
	batches, err := load(r, in, m)
	if err := r.agree(err); err != nil {
		return err
	}
	if err := finishTogether(r, in.subject); err != nil {
		return err
	}
	share := join(in, batches)
	counts, err := ranks.Counts(r.Comm, share.Len())
	if err != nil {
		return err
	}
	share.Shift(0, ranks.Sum(counts[:r.Rank()]))
	r.report.Rows = ranks.Sum(counts)
	r.report.Kernel = share.Kernel(int(r.report.Rows / int64(r.Size())))
	if r.Counting && !r.Positions {
		r.report.Kernel = "counting"
	}

	r.Progress.Set("sorting", 0, 0)
	start := time.Now()
	err = m.sort(r, share)
	if refused, everywhere := errors.AsType[*comm.RankError](err); everywhere {
		return Failure{refused.Err}
	}
	if err != nil {
		return err
	}
	from, to, err := wantedRange(r, share, in.subject.NewBatch())
	if err != nil {
		return err
	}
	r.report.Sorting = time.Since(start)

	r.Progress.Set("writing", 0, 0)
	var buffer []byte
	w := writer{rank: r, heading: in.subject.Heading(r.OutFormat, r.report.Written), encoding: in.subject.Encoding()}
	return w.write(in.subject.Print(r.OutFormat, &buffer, share, from, to))
}

// divideInput opens the inputs on the root. If they are one plain file, every rank opens
// it, and keeps its own part.
func divideInput[B, S any](r *rank, in *inputs[B, S]) error {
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
	if found, err = fromRoot(r.Comm, found); err != nil {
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
func load[B batch[B], S any](r *rank, in *inputs[B, S], m method[B]) (batches []B, err error) {
	if in.file == nil {
		return nil, nil
	}
	var need float64
	reserve := func(bytes, rows float64) error {
		need += m.need(r, in.format, bytes, rows)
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
		f := &feed[B, S]{inputs: in}
		var batch B
		var size int
		return runs.Steps{
			Take: func() error { return f.Cut(weight) },
			Work: func() error {
				batch, size = in.subject.NewBatch(), len(f.chunk.Data)
				return f.Parse(batch)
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
func join[B batch[B], S any](in *inputs[B, S], batches []B) B {
	// The type of numbers in text may have changed since they were parsed.
	if len(batches) == 1 && in.format != stream.Text {
		return batches[0]
	}
	all := in.subject.NewBatch()
	var none B
	for i, batch := range batches {
		batch.Shift(0, int64(all.Len()))
		all.Append(batch, 0, batch.Len())
		batches[i] = none
	}
	return all
}

// finishTogether gives every rank the survey of all, and so the same verdict.
func finishTogether[B, S any](r *rank, s subject[B, S]) error {
	surveys, err := fromAll(r.Comm, s.Survey())
	if err != nil {
		return err
	}
	for rank, survey := range surveys {
		if rank != r.Rank() {
			s.Merge(survey)
		}
	}
	own := s.Finish()
	err = r.agree(own)
	if _, agreed := errors.AsType[Failure](err); agreed && own != nil {
		return Failure{own} // which keeps its type on every rank
	}
	return err
}

// wantedRange returns the rows of a sorted share that are written, and counts those of
// all ranks in the report.
func wantedRange[B batch[B]](r *rank, share, spare B) (from, to int, err error) {
	to = share.Len()
	if r.Unique {
		var last []byte
		if to > 0 {
			last, _ = share.Encode(nil, to-1, to, 0)
		}
		lasts, err := fromAll(r.Comm, last)
		if err != nil {
			return 0, 0, err
		}
		for _, block := range lasts[:r.Rank()] {
			if len(block) > 0 {
				spare.Decode(block)
			}
		}
		if to > 0 && spare.Len() > 0 && share.Compare(0, spare, spare.Len()-1) == 0 {
			from = 1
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
