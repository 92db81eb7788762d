package hypercube

import (
	"github.com/lanesort/lanesort/internal/machine/raw"
	"github.com/lanesort/lanesort/internal/machine/scratch"
	"github.com/lanesort/lanesort/internal/ranks"
	"github.com/lanesort/lanesort/internal/ranks/splitters"
)

// A report is what each rank tells all others first.
type report struct {
	Held, Count int64 // how many keys it has, and its Counts
	Weights     weightSummary
	Network     network
	Body        body
}

// A body is what follows a report.
type body uint8

const (
	sampleOfKeys body = iota
	allKeys
	// No keys follow a vote, since they are not yet sorted.
	voteForBuckets
	voteForMerge
)

// A survey is all ranks' reports, and what came with them.
type survey[S splitters.Key] struct {
	reports  []report
	bodies   [][]byte // of the whole ones
	sample   splitters.Sample[S]
	total    int64
	whole    bool // whether all ranks sent all their keys
	hasVotes bool // whether any sent a vote instead
}

// takeSurvey gathers the reports, in one round of messages. The caller's comes with the given
// body. Only allKeys needs appendWhole.
func takeSurvey[S splitters.Key](j *job, run *splitters.Run[S], b body, appendWhole func([]byte) []byte) (survey[S], error) {
	own := []report{{Held: int64(run.Len), Count: int64(j.count), Weights: summarize(j.weights), Network: networkOf(j.plan), Body: b}}
	block := append(j.blockBuffer(), raw.Bytes(own)...)
	var positions []int
	switch b {
	case allKeys:
		block = appendWhole(block)
	case sampleOfKeys:
		positions = splitters.FirstPositions(run.Len, j.Rank(), j.Size())
		block = run.AppendKeys(block, positions)
	case voteForBuckets, voteForMerge:
	}
	blocks, err := ranks.GatherBlocks(j.Comm, j.frame, block)
	if err != nil {
		return survey[S]{}, err
	}

	s := survey[S]{reports: make([]report, len(blocks)), bodies: make([][]byte, len(blocks)), whole: true}
	for rank, block := range blocks {
		blocks[rank] = block[copy(raw.Bytes(s.reports[rank:rank+1]), block):]
		r := &s.reports[rank]
		s.total += r.Held
		s.whole = s.whole && r.Body == allKeys
		s.hasVotes = s.hasVotes || r.Body == voteForBuckets || r.Body == voteForMerge
		if r.Body == allKeys {
			s.bodies[rank], blocks[rank] = blocks[rank], nil
		}
	}
	if !s.whole {
		s.sample = run.ReadSample(blocks, positions)
	}
	j.lap(&j.stats.Split)
	return s, nil
}

// blockBuffer returns room for most blocks of a survey.
func (j *job) blockBuffer() []byte { return scratch.Numbers[byte](j.frame, outrightBytes)[:0] }
