package filesort

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/gobs"
	"github.com/lanesort/lanesort/comm"
	"github.com/lanesort/lanesort/internal/files/sheet"
	"github.com/lanesort/lanesort/internal/files/stream"
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/ranks"
)

const sharedPathAdvice = "the path must lead to the same file on every host"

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
			found = findings{in.file.Plain && len(r.In) == 1 && r.Size() > 1, r.OutFormat}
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
